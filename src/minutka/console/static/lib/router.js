// Moves between pages without reloading.

import { empty, fill, h, loading } from "./dom.js";
import { t } from "./language.js";

let routes = [];
let leaving = new AbortController();

export function route(table) {
  routes = table;
  addEventListener("popstate", show);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']:not([download], [target])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.href);
  });
  return show();
}

export function go(address, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  return show();
}

/** The page that is left goes at once: while the next one loads, it would take clicks and typing meant for that. */
export async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const main = document.getElementById("page");
  const focused = document.activeElement.id;
  fill(main, loading());
  dispatchEvent(new Event("moved"));
  const content = await build(signal).catch(failure);
  if (signal.aborted) return;
  fill(main, content);
  document.title = [main.querySelector("h1")?.textContent, "Minutka"].filter(Boolean).join(" · ");
  scrollTo(0, 0);
  const linked = document.getElementById(location.hash.slice(1));
  const kept = document.getElementById(document.activeElement.id || focused);
  (linked ?? main.querySelector("[data-focus]") ?? kept ?? main).focus({ preventScroll: !linked });
}

/** A page gets a signal that fires when it is left, and the parts of its path. */
async function build(signal) {
  const [pattern, page] = routes.find(([one]) => one.test(location.pathname)) ?? routes[0];
  const parts = location.pathname.match(pattern)?.slice(1) ?? [];
  return page(signal, ...parts.map((part) => part && decodeURIComponent(part)));
}

function failure(error) {
  const title =
    error.status === 404 ? t("Not found", "Не найдено") : t("The page did not open", "Страница не открылась");
  return empty(title, error.message, h("a.button", { href: "/" }, t("To the agents", "К агентам")));
}
