// Builds elements. Strings only ever become text nodes, so markup from a caller or an API stays text.

import { t } from "./language.js";
import { toast } from "./toast.js";

/** h("a.class.other", {href, onclick, "aria-label": ...}, ...children); the properties can be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  fill(element, children);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (name === "style") Object.assign(element.style, value);
    else if (name.includes("-") || name === "list") element.setAttribute(name, value);
    else element[name] = value;
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** A function that tells whether its argument differs from the one before, so that a redraw can be skipped. */
export function changes() {
  let last = Symbol("nothing yet");
  return (state) => {
    const isNew = state !== last;
    last = state;
    return isNew;
  };
}

/** Runs an action once at a time, with its button marked busy, and shows what goes wrong. */
export async function whileBusy(element, action, report = (error) => toast(error.message, "bad")) {
  if (element.ariaDisabled) return;
  element.ariaDisabled = "true";
  try {
    await action();
  } catch (error) {
    report(error);
  } finally {
    element.ariaDisabled = null;
  }
}

export function button(label, action, kind = "", properties = {}) {
  const element = h(
    `button.${kind}`,
    { type: "button", onclick: () => whileBusy(element, action), ...properties },
    label,
  );
  return element;
}

export function select(options, value, properties = {}) {
  return h(
    "select",
    { ...properties, value },
    options.map(([option, label]) => h("option", { value: option }, label)),
  );
}

export const labelled = (label, control, hint) =>
  h(".field", h("label.field", h("span", label), control), hint && h("p.hint", hint));
export const tick = (label, properties) =>
  h("label.tick", h("input", { type: "checkbox", ...properties }), h("span", label));
export const note = (kind, ...content) => h(`.note.${kind}`, content);
export const badge = (text, kind = "") => h(`span.badge.${kind}`, text);
export const card = (title, ...content) => h("section.card.stack", title && h("h2", title), content);
export const empty = (title, text, ...actions) => h(".empty", h("h2", title), h("p", text), h(".row", actions));
export const loading = () => h("p.loading.muted", t("Loading…", "Загружается…"));

/** An element that gets its content when it is ready. One that was replaced meanwhile can't overwrite the newer. */
export function later(content) {
  const element = h("", loading());
  content
    .catch((error) => note("bad", error.message))
    .then((ready) => fill(element, ready).querySelector("[data-focus]")?.focus({ preventScroll: true }));
  return element;
}

export function table(headings, rows) {
  const cells = (tag, row) => row.map((cell) => h(tag, cell));
  const body = rows.map((row) => h("tr", cells("td", row)));
  return h(".scrolls", h("table", h("thead", h("tr", cells("th", headings))), h("tbody", body)));
}

export const pairs = (rows) =>
  h(
    "dl.pairs",
    rows.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Rebuilds part of the page, and leaves the focus and the caret where they were. */
export function keepingFocus(rebuild) {
  const { id, selectionStart, selectionEnd } = document.activeElement;
  const top = scrollY;
  rebuild();
  const focused = id && document.getElementById(id);
  if (focused) focused.focus({ preventScroll: true });
  if (focused && Number.isInteger(selectionStart)) focused.setSelectionRange(selectionStart, selectionEnd);
  scrollTo(0, top);
}
