// A text box that grows with its text, and highlights and completes {variables} and request names.
// It is a plain <textarea> over a painted copy, so typing, undo and screen readers work as usual.

import { fill, h } from "../lib/dom.js";

const PIECES = /(\{[\p{L}_-][\p{L}\d_.-]*\}|[\p{L}\d_-]+)/u;
const MOST_OFFERS = 8;

/** `names()` gives {values, requests}: what can stand in braces, and what can stand bare. */
export function smartText({ value, onChange, names, oneLine, kind = "", ...properties }) {
  const area = h("textarea", { value, rows: 1, spellcheck: !oneLine && !kind.includes("code"), ...properties });
  const copy = h(".copy", { "aria-hidden": "true" });
  const menu = h(".offers", { role: "listbox", id: `${area.id}-offers`, hidden: true });
  const box = h(`.smart.${kind}`, copy, area, menu);
  let offers = [];
  let chosen = 0;
  let typed = "";

  box.paint = () => fill(copy, painted(area.value || area.placeholder, area.value && names()), "\n");

  function offer() {
    [typed, offers] = offersFor(area.value.slice(0, area.selectionStart), names());
    chosen = 0;
    drawMenu();
    if (!offers.length) return;
    const caret = h("span");
    fill(
      copy,
      area.value.slice(0, area.selectionStart - typed.length),
      caret,
      area.value.slice(area.selectionStart - typed.length),
    );
    menu.style.top = `${caret.offsetTop + 24}px`;
    menu.style.left = `${Math.max(Math.min(caret.offsetLeft, box.clientWidth - menu.offsetWidth), 0)}px`;
  }

  function drawMenu() {
    const option = (text, index) =>
      h(
        "",
        {
          role: "option",
          id: `${menu.id}-${index}`,
          ariaSelected: String(index === chosen),
          onmousedown: (event) => (event.preventDefault(), accept(text)),
        },
        text,
      );
    fill(menu, offers.map(option)).hidden = !offers.length;
    area.setAttribute("aria-activedescendant", offers.length ? `${menu.id}-${chosen}` : "");
  }

  function move(step) {
    chosen = (chosen + step + offers.length) % offers.length;
    drawMenu();
  }

  function close() {
    offers = [];
    drawMenu();
  }

  function accept(text) {
    const rest = text.endsWith("}") ? area.value.slice(area.selectionStart).match(/^[\p{L}\d_.-]*\}/u)?.[0] : "";
    const ownsBrace = area.value.split("}").length >= area.value.split("{").length;
    area.setSelectionRange(
      area.selectionStart - typed.length,
      area.selectionStart + (rest && ownsBrace ? rest.length : 0),
    );
    document.execCommand("insertText", false, text); // unlike setting the value, this can be undone
    close();
  }

  area.oninput = () => {
    if (oneLine && area.value.includes("\n")) area.value = area.value.replaceAll("\n", "");
    onChange(area.value);
    offer();
    box.paint();
  };
  area.onkeydown = (event) => {
    const take = () => accept(offers[chosen]);
    const action =
      offers.length &&
      { ArrowDown: () => move(1), ArrowUp: () => move(-1), Enter: take, Tab: take, Escape: close }[event.key];
    if (action || (oneLine && event.key === "Enter")) event.preventDefault();
    if (action) action();
    else if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) close();
  };
  area.onblur = area.onclick = close;
  box.paint();
  return box;
}

function painted(text, names) {
  if (!names) return text;
  const pieces = [""];
  for (const piece of text.split(PIECES)) {
    const path = /^\{[\p{L}_-][\p{L}\d_.-]*\}$/u.test(piece) && piece.slice(1, -1);
    const isKnown = path && (names.values.has(path) || names.values.has(path.split(".")[0]));
    if (path || names.requests.has(piece))
      pieces.push(h(`mark.${path ? (isKnown ? "variable" : "unknown") : "request"}`, piece), "");
    else pieces[pieces.length - 1] += piece;
  }
  return pieces;
}

function offersFor(before, names) {
  const [typed, brace, start] = before.slice(-100).match(/(\{?)([\p{L}\d_.-]*)$/u);
  const begins = (name) => (brace ? name.toLowerCase().startsWith(start.toLowerCase()) : name.startsWith(start));
  if (!brace && (start.length < 2 || names.requests.has(start))) return ["", []];
  const found = [...(brace ? names.values : names.requests)].filter(begins).slice(0, MOST_OFFERS);
  return [typed, found.map((name) => (brace ? `{${name}}` : name))];
}
