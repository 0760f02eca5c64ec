// Published versions: comparing them, and going back to one.

import { call, get } from "../lib/api.js";
import { dialog } from "../lib/dialogs.js";
import { badge, button, card, empty, fill, h, labelled, later, select, table } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { show } from "../lib/router.js";

export const versionName = (number) => (number ? `${t("Version", "Версия")}\u00a0${number}` : t("Draft", "Черновик"));

export async function difference(draft, before, after = 0) {
  const lines = await get(`${draft.path}/difference?before=${before}&after=${after}`);
  if (!lines.length) return h("p.muted", t("They are the same.", "Различий нет."));
  return h(
    "pre.difference",
    { tabIndex: 0 },
    lines.map((line) => (line[0] === "@" ? h("hr") : h({ "+": "ins", "-": "del" }[line[0]] ?? "span", line))),
  );
}

async function act(draft, title, text, action) {
  if (await dialog({ title, content: h("p", text), action: title, act: () => action().then(() => draft.reload()) }))
    await show();
}

function rollBack(draft, version) {
  const text = t(
    `New calls will get version ${version}. The draft stays as it is.`,
    `Новые разговоры пойдут по версии ${version}. Черновик не изменится.`,
  );
  return act(draft, t("Roll back", "Откатить"), text, () => call("POST", `/api${draft.path}/rollback`, { version }));
}

function restore(draft, version) {
  const text = t(
    `The draft will be replaced by version ${version}, and its unpublished edits lost.`,
    `Черновик будет заменён версией ${version}, неопубликованные правки пропадут.`,
  );
  return act(draft, t("Copy to the draft", "В черновик"), text, async () => {
    draft.setText(await call("GET", `/api${draft.path}/versions/${version}`));
    await draft.saved();
  });
}

export default function versionsTab(draft) {
  return later(get(`${draft.path}/versions`).then((versions) => publications(draft, versions)));
}

function publications(draft, versions) {
  if (!versions.length) {
    return empty(
      t("Not published yet", "Агент ещё не опубликован"),
      t(
        "Callers get only what you publish. Each publication is kept here, and you can go back to any.",
        "Собеседники слышат только опубликованное. Каждая публикация сохраняется здесь, и к любой можно вернуться.",
      ),
    );
  }
  const row = ({ number, created_at: at }) => [
    h("b", versionName(number)),
    moment(at),
    h(
      ".row.end",
      number === draft.view.published
        ? badge(t("Takes calls", "Принимает звонки"), "good")
        : button(t("Roll back", "Откатить"), () => rollBack(draft, number), "small"),
      button(t("Copy to the draft", "В черновик"), () => restore(draft, number), "small"),
    ),
  ];
  const options = [0, ...versions.map((version) => version.number)].map((number) => [number, versionName(number)]);
  const compared = h("");
  const onchange = () => fill(compared, later(difference(draft, before.value, after.value)));
  const [before, after] = [select(options, draft.view.published, { onchange }), select(options, 0, { onchange })];
  onchange();
  return h(
    ".halves",
    card(t("Published", "Публикации"), table([], versions.map(row))),
    card(
      t("Compare", "Сравнение"),
      h(".halves", labelled(t("From", "Было"), before), labelled(t("To", "Стало"), after)),
      compared,
    ),
  );
}
