// Modal questions. The browser's <dialog> keeps the focus inside, and Escape cancels.

import { button, fill, h, labelled, whileBusy } from "./dom.js";
import { t } from "./language.js";

/** Resolves to what `act` returns (true if nothing), or to null if cancelled. An error from `act` is shown inside. */
export function dialog({
  title,
  content,
  action,
  act = () => true,
  kind = "primary",
  cancel = t("Cancel", "Отмена"),
  wide,
}) {
  return new Promise((resolve) => {
    let result = null;
    const problem = h(".note.bad", { role: "alert" });
    const submit = action && h(`button.${kind}`, action);
    const done = async () => {
      result = (await act()) ?? true;
      element.close();
    };
    const onsubmit = (event) => {
      event.preventDefault();
      if (submit) whileBusy(submit, done, (error) => fill(problem, error.message));
    };
    const actions = h(".row.end", cancel && button(cancel, () => element.close()), submit);
    const element = h(
      wide ? "dialog.wide" : "dialog",
      { "aria-label": title },
      h("form.stack", { onsubmit }, h("h2", title), content, problem, actions),
    );
    element.onclose = () => {
      element.remove();
      resolve(result);
    };
    document.body.append(element);
    element.showModal();
  });
}

export function askName({ title, label, value = "", hint, action, act, extra }) {
  const input = h("input", {
    value,
    required: true,
    autocomplete: "off",
    spellcheck: false,
    onfocus: () => input.select(),
  });
  return dialog({ title, action, content: [labelled(label, input, hint), extra], act: () => act(input.value.trim()) });
}

export const confirmDeletion = (title, text, act) =>
  dialog({ title, content: h("p", text), action: t("Delete", "Удалить"), kind: "danger", act });
export const inform = (title, content) => dialog({ title, content, wide: true, cancel: t("Close", "Закрыть") });
