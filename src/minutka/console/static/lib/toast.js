// A short message that goes away by itself.

export function toast(text, kind = "") {
  const element = Object.assign(document.createElement("div"), { className: `toast ${kind}`, textContent: text });
  document.getElementById("toasts").append(element);
  setTimeout(() => element.remove(), kind === "bad" ? 9000 : 3500);
}
