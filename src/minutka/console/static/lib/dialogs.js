// Modal questions. The browser's <dialog> keeps the focus inside, and Escape cancels.

import { button, fill, h, labelled, whileBusy } from "./dom.js";
import { t } from "./language.js";

/**
 * Resolves to what `act` returns (true if nothing), or to null if cancelled. An error from `act` is shown inside.
 * `act` gets a signal that fires on cancelling; if it succeeds all the same, its result still counts.
 */
export function dialog({
  title,
  content,
  action,
  act = () => true,
  kind = "primary",
  cancel = t("Cancel", "Отмена"),
  wide,
}) {
  const { promise, resolve } = Promise.withResolvers();
  const closing = new AbortController();
  let acting = Promise.resolve(null);
  // The browser's own "close" event comes a frame late, and the page would be live and stale until then.
  const close = () => {
    element.close();
    element.remove();
    closing.abort();
    resolve(acting.catch(() => null));
  };
  const attempt = async () => (await act(closing.signal)) ?? true;
  const problem = h(".note.bad", { role: "alert" });
  const submit = action && h(`button.${kind}`, action);
  const onsubmit = (event) => {
    event.preventDefault();
    const report = (error) => fill(problem, error.message);
    if (submit) whileBusy(submit, () => (acting = attempt()).then(close), report);
  };
  const oncancel = (event) => event.target === element && close(); // a file input's own “cancel” bubbles
  const onclick = (event) => event.target.closest("a[href]") && close();
  const element = h(
    wide ? "dialog.wide" : "dialog",
    { "aria-label": title, oncancel, onclose: close, onclick },
    h(
      "form.stack",
      { onsubmit },
      h("h2", title),
      content,
      problem,
      h(".row.end", cancel && button(cancel, close), submit),
    ),
  );
  addEventListener("popstate", close, { signal: closing.signal });
  document.body.append(element);
  element.showModal();
  return promise;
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
