// What the author is asked when an edit can't simply be saved.

import { dialog } from "../lib/dialogs.js";
import { h, labelled, note, select } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { labelOf } from "./labels.js";

function asText(form) {
  if (Array.isArray(form)) return form.map((row) => row.join(": ")).join("\n");
  return typeof form === "string" ? form : asText(form.value) || form.variant;
}

const shown = (label, form) => labelled(label, h("textarea.code", { readOnly: true, rows: 8, value: asText(form) }));
const placeOf = (edit) =>
  edit.op !== "set" ? "YAML" : [edit.entry, labelOf(edit.section, edit.key)].filter(Boolean).join(" · ");

/** True to keep this editor's version. Escape asks again, since either answer drops someone's work. */
export async function settleConflict(edit, theirs) {
  const choice = select(
    [
      ["mine", t("Mine", "Мой")],
      ["theirs", t("Theirs", "Чужой")],
    ],
    "mine",
  );
  const gone = t("(deleted, renamed or no longer readable)", "(удалено, переименовано или не читается)");
  const content = [
    h(
      "p",
      t("Someone else changed this while you were editing: ", "Пока вы правили, это поле изменил кто-то ещё: "),
      h("b", placeOf(edit)),
    ),
    h(
      ".halves",
      shown(t("Your version", "Ваш вариант"), edit.value),
      shown(t("Their version", "Чужой вариант"), theirs ?? gone),
    ),
    labelled(t("Which to keep", "Какой оставить"), choice),
  ];
  const title = t("Two edits of one field", "Две правки одного поля");
  while (!(await dialog({ title, content, wide: true, cancel: null, action: t("Keep it", "Оставить") })));
  return choice.value === "mine";
}

export function showUnsaved(edit, error) {
  const content = [
    note("bad", error.message),
    shown(`${placeOf(edit)}: ${t("copy it if you need it", "скопируйте, если нужно")}`, edit.value),
  ];
  return dialog({
    title: t("This edit was not saved", "Правка не сохранилась"),
    content,
    wide: true,
    cancel: t("Close", "Закрыть"),
  });
}
