// The draft as its YAML file.

import { dialog } from "../lib/dialogs.js";
import { button, card, download, fill, h, note } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { findingsOf } from "./form.js";

function goToLine(area, line) {
  const lines = area.value.split("\n");
  const from = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
  area.closest("details")?.setAttribute("open", "");
  area.focus();
  area.setSelectionRange(from, from + (lines[line - 1]?.length ?? 0));
  area.scrollTop = (area.scrollHeight * (line - 1)) / lines.length - area.clientHeight / 2;
}

export function findingNote(area, { kind, line, message }) {
  return note(
    kind,
    h("span", line && button(`${t("Line", "Строка")} ${line}`, () => goToLine(area, line), "link"), " ", message),
  );
}

export default function sourceTab(draft) {
  const area = h("textarea.code.source", {
    id: "source",
    value: draft.textOf("text"),
    spellcheck: false,
    wrap: "off",
    "aria-label": "YAML",
    oninput: () => draft.setText(area.value),
  });
  const findings = draft.watch(h(".stack.tight", { "aria-live": "polite" }), (element) => {
    const found = findingsOf(draft, () => true);
    fill(
      element,
      found.length ? found.map((one) => findingNote(area, one)) : note("good", t("No mistakes.", "Ошибок нет.")),
    );
  });
  const file = h("input", { type: "file", accept: ".yaml,.yml,.json", hidden: true });
  file.onchange = async () => {
    const text = await file.files[0].text();
    file.value = "";
    const title = t("Replace the draft?", "Заменить черновик?");
    const content = h("p", t("Its unpublished edits will be lost.", "Неопубликованные правки пропадут."));
    if (!(await dialog({ title, content, action: t("Replace", "Заменить") }))) return;
    draft.setText(text);
    draft.onRedraw();
  };
  const actions = h(
    ".row",
    button(t("Download", "Скачать"), () => download(`${draft.name}.yaml`, area.value)),
    button(t("Replace with a file", "Заменить из файла"), () => file.click()),
    file,
  );
  const about = t(
    "The same agent as one file. Its comments stay when you edit through the forms.",
    "Тот же агент одним файлом. Комментарии сохраняются и при правке через формы.",
  );
  return h(
    ".beside",
    area,
    h("aside", card(t("The agent file", "Файл агента"), h("p.muted", about), actions, findings)),
  );
}
