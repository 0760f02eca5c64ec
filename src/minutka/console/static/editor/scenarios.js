// Scenarios: conversations that are replayed against the draft, with stand-ins for its services.

import { job, post, url } from "../lib/api.js";
import { confirmDeletion } from "../lib/dialogs.js";
import { badge, button, card, changes, empty, fill, h, note, tick } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { go } from "../lib/router.js";
import { toast } from "../lib/toast.js";
import { findingNote } from "./source.js";

const SAMPLE = t(
  'scenarios:\n  - name: A known order\n    api:\n      STATUS_REQUEST: {body: {status: packed}}\n    turns:\n      - caller: "482915"\n        said: packed',
  'scenarios:\n  - name: Заказ найден\n    api:\n      STATUS_REQUEST: {body: {status: собран}}\n    turns:\n      - caller: "482915"\n        said: собран',
);
const ABOUT = t(
  "These conversations are replayed before each publication, without touching your services.",
  "Эти разговоры повторяются перед каждой публикацией, не трогая ваши сервисы.",
);
const RUNNING = t("Running the scenarios…", "Проверяем сценарии…");

const verdict = (result) =>
  h(
    "span",
    { title: result.summary },
    result.passed ? badge(t("Passed", "Прошёл"), "good") : badge(t("Failed", "Не прошёл"), "bad"),
  );
const differences = (result) => result?.details.length > 0 && h("pre", { tabIndex: 0 }, result.details.join("\n"));

export async function makeScenario(conversation) {
  const name = `${t("Conversation of", "Разговор")} ${moment(conversation.started_at)}`;
  const { agent } = await post(url`/conversations/${conversation.id}/scenario`, { name });
  toast(
    t(
      "Added. It will run before each publication.",
      "Сценарий добавлен. Он будет проверяться перед каждой публикацией.",
    ),
  );
  await go(url`/agents/${agent}/scenarios`);
}

/** Runs the scenarios inside the publishing dialog. `passed()` throws unless they did, or the author overrules them. */
export function scenarioGate(draft, signal) {
  if (!draft.view.scenarios.text.trim()) return { passed() {} };
  const element = h(".stack.tight", { role: "status" }, note("info", RUNNING));
  const anyway = tick(t("Publish all the same", "Всё равно опубликовать"));
  const refuse = (content) => {
    fill(element, content, anyway);
    return false;
  };
  const running = job(`${draft.path}/scenarios/run`, {}, signal).then(
    (results) => {
      const failed = results.filter((result) => !result.passed);
      if (failed.length)
        return refuse(failed.map((result) => [h(".row", verdict(result), h("b", result.name)), differences(result)]));
      fill(element, note("good", `${t("Scenarios passed", "Сценариев пройдено")}: ${results.length}`));
      return true;
    },
    (error) => refuse(note("bad", error.message)),
  );
  return {
    element,
    async passed() {
      if (!(await running) && !anyway.control.checked)
        throw new Error(t("The scenarios did not pass.", "Сценарии не прошли."));
    },
  };
}

export default function scenariosTab(draft) {
  const area = h("textarea.code.source", {
    id: "source",
    value: draft.textOf("scenarios"),
    placeholder: SAMPLE,
    spellcheck: false,
    wrap: "off",
    "aria-label": t("Scenarios", "Сценарии"),
    oninput: () => draft.setText(area.value, "scenarios"),
  });
  const list = h(".stack", { role: "status" });
  let outcome = {};

  async function run() {
    await draft.saved();
    const { text, scenarios } = draft.view;
    outcome = { message: note("info", RUNNING) };
    draw();
    outcome = await job(`${draft.path}/scenarios/run`).then(
      (results) => ({ results, of: text + scenarios.text }),
      (error) => ({ message: note("bad", error.message) }),
    );
    draw();
  }

  const remove = (name, position) =>
    confirmDeletion(t("Delete this scenario?", "Удалить сценарий?"), name, async () => {
      await draft.saved();
      await post(`${draft.path}/scenarios/remove`, { name, position });
      await draft.reload();
    });

  function draw() {
    const { listed, mistakes, text } = draft.view.scenarios;
    const results = outcome.of === draft.view.text + text ? outcome.results : [];
    const row = ({ name, lines }, index) =>
      h(
        ".stack.tight.scenario",
        h(
          ".row.spread",
          h(".row", h("b", name), results[index] && verdict(results[index])),
          button(t("Delete", "Удалить"), () => remove(name, index), "quiet"),
        ),
        h("p.hint", lines),
        differences(results[index]),
      );
    const none = empty(
      t("No scenarios yet", "Сценариев пока нет"),
      t(
        "Hold a conversation that goes well, and make it a scenario with one click. It will then be replayed before each publication, without touching your services.",
        "Проведите удачный разговор и одним нажатием сделайте его сценарием. Он будет повторяться перед каждой публикацией, не трогая ваши сервисы.",
      ),
      h("a.button.primary", { href: `${draft.path}/try` }, t("Talk to it", "Поговорить с агентом")),
    );
    const heading = h(".row.spread", h("h2", t("Scenarios", "Сценарии")), runButton);
    fill(
      list,
      mistakes.map((mistake) => findingNote(area, { ...mistake, kind: "bad" })),
      listed.length ? card(null, heading, h("p.muted", ABOUT), outcome.message, listed.map(row)) : none,
    );
  }

  const runButton = button(t("Run them all", "Запустить все"), run, "primary");
  const isNew = changes();
  draft.watch(list, () => isNew(draft.view.stamp) && draw());
  const text = h(
    "details.card",
    { open: draft.panels.get("scenarios"), ontoggle: () => draft.panels.set("scenarios", text.open) },
    h("summary", t("Edit as text", "Править как текст")),
    area,
  );
  return h(".stack.column", list, text);
}
