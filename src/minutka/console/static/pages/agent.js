// One agent: its heading, its tabs, and the state of its draft.

import { forgetDraft, openDraft } from "../editor/draft.js";
import { entriesTab } from "../editor/entries.js";
import instructionTab from "../editor/instruction.js";
import { publish, showMistakes } from "../editor/publishing.js";
import scenariosTab from "../editor/scenarios.js";
import { SECTIONS } from "../editor/sections.js";
import sourceTab from "../editor/source.js";
import versionsTab, { versionName } from "../editor/versions.js";
import { call, post, url } from "../lib/api.js";
import { askName, confirmDeletion } from "../lib/dialogs.js";
import { badge, button, empty, fill, h, keepingFocus, later, note } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { go, show } from "../lib/router.js";
import playgroundTab from "../talk/playground.js";

// `awaits` lists the kinds of edit that the server must have read before the tab can show the draft truly.
// A tab that `keeps` is not redrawn when someone else edits.
const formTab = (section, title, draw) => ({ section, title, draw, awaits: ["text"] });
const TABS = {
  instruction: formTab("agent", t("Instruction", "Инструкция"), instructionTab),
  ...Object.fromEntries(
    Object.entries(SECTIONS).map(([section, { title }]) => [section, formTab(section, title, entriesTab(section))]),
  ),
  try: { title: t("Talk to it", "Разговор"), draw: playgroundTab, awaits: ["set", "text"], keeps: true },
  scenarios: { title: t("Scenarios", "Сценарии"), draw: scenariosTab, awaits: [] },
  versions: { title: t("Versions", "Версии"), draw: versionsTab, awaits: ["set", "text"], keeps: true },
  yaml: { title: "YAML", draw: sourceTab, awaits: ["set"] },
};

async function rename(draft) {
  const kept = t(
    "The published agent goes on taking calls under its old name until you delete it.",
    "Опубликованный агент останется под старым названием и будет принимать звонки, пока вы его не удалите.",
  );
  const renamed = await askName({
    title: t("Rename the agent", "Переименовать агента"),
    label: t("Name", "Название"),
    value: draft.name,
    hint: draft.view.published && kept,
    action: t("Rename", "Переименовать"),
    act: (name) => draft.saved().then(() => post(`${draft.path}/rename`, { name })),
  });
  if (!renamed) return;
  forgetDraft(draft.name);
  await go(url`/agents/${renamed.name}`);
}

async function remove(draft) {
  const text = t(
    "It stops taking calls, and its versions are deleted. Its conversations stay in the history.",
    "Он перестанет принимать звонки, версии будут удалены. Разговоры останутся в истории.",
  );
  if (
    !(await confirmDeletion(t(`Delete ${draft.name}?`, `Удалить ${draft.name}?`), text, () =>
      call("DELETE", `/api${draft.path}`),
    ))
  )
    return;
  forgetDraft(draft.name);
  await go("/");
}

function standing({ published, is_live: isLive }) {
  if (!published) return badge(t("Not published", "Не опубликован"));
  return isLive
    ? badge(versionName(published), "good")
    : badge(t("Unpublished changes", "Есть неопубликованные правки"), "warn");
}

function saving(draft) {
  if (draft.isOffline)
    return badge(
      t("No connection. Your edits are kept in this browser.", "Нет связи. Правки хранятся в этом браузере."),
      "bad",
    );
  return draft.isSaved ? t("Saved", "Сохранено") : t("Saving…", "Сохраняется…");
}

function heading(draft) {
  const mistakes = draft.watch(
    button("", () => showMistakes(draft), "alarm"),
    (element) => {
      element.hidden = !draft.view.mistakes.length;
      element.textContent = `${t("Mistakes", "Ошибок")}: ${draft.view.mistakes.length}`;
    },
  );
  const menu = h(
    ".menu",
    { popover: "auto", id: "agent-menu", onclick: () => menu.hidePopover() },
    h("a", { href: url`/history?agent=${draft.name}` }, t("Its conversations", "Разговоры агента")),
    button(t("Rename the agent", "Переименовать агента"), () => rename(draft), "quiet"),
    button(t("Delete the agent", "Удалить агента"), () => remove(draft), "quiet"),
  );
  return h(
    ".row.spread.heading",
    h(
      ".row",
      h("h1", draft.name),
      draft.watch(h("span"), (element) => fill(element, standing(draft.view))),
    ),
    h(
      ".row",
      draft.watch(h("span.muted", { id: "saving" }), (element) => fill(element, saving(draft))),
      mistakes,
      button(
        t("Publish", "Опубликовать"),
        async () => (await publish(draft)) && location.pathname === `${draft.path}/versions` && show(),
        "primary",
      ),
      h("button.quiet", { popoverTargetElement: menu, "aria-label": t("More", "Ещё") }, "•••"),
      menu,
    ),
  );
}

function tabs(draft, current) {
  const link = ([tab, { title, section }]) =>
    draft.watch(
      h("a", { href: `${draft.path}/${tab}`, id: `tab-${tab}`, ariaCurrent: tab === current ? "page" : null }),
      (element) => {
        const count = section in SECTIONS && draft.entries(section).length;
        const isWrong = draft.view.mistakes.some((mistake) => mistake.section === section);
        fill(element, title, count > 0 && h("small", String(count)), isWrong && h("span.dot.bad"));
      },
    );
  const element = h("nav.tabs", Object.entries(TABS).map(link));
  requestAnimationFrame(() =>
    element.querySelector("[aria-current]").scrollIntoView({ inline: "center", block: "nearest" }),
  );
  return element;
}

function misnamed(draft) {
  const { file_name: inFile, entries } = draft.view;
  if (!entries || inFile === draft.name) return null;
  const fix = async () => draft.take(await post(`${draft.path}/name`));
  return note(
    "bad",
    h("span", t(`The file names its agent “${inFile}”.`, `В файле агент называется «${inFile}».`)),
    button(t(`Change it to ${draft.name}`, `Исправить на ${draft.name}`), fix, "small"),
  );
}

export default async function agentPage(signal, name, wanted, entry) {
  const draft = await openDraft(name);
  if (signal.aborted) return null;
  const current = Object.hasOwn(TABS, wanted) ? wanted : "instruction";
  const tab = TABS[current];
  const unreadable = () =>
    empty(
      t("The file can't be read", "Файл не читается"),
      t("The forms come back once its mistake is fixed.", "Формы вернутся, когда ошибка в нём будет исправлена."),
      h("a.button.primary", { href: `${draft.path}/yaml` }, t("Open the YAML", "Открыть YAML")),
    );
  const drawn = () => (tab.section && !draft.view.entries ? unreadable() : tab.draw(draft, entry, signal));
  const content = () =>
    draft.isSending(tab.awaits) ? later(draft.saved().then(() => !signal.aborted && drawn())) : drawn();
  const body = h("", content());
  draft.onRedraw = () => signal.aborted || tab.keeps || keepingFocus(() => fill(body, content()));
  draft.follow(signal);
  return [
    heading(draft),
    tabs(draft, current),
    draft.watch(h(".notes"), (element) => fill(element, misnamed(draft))),
    body,
  ];
}
