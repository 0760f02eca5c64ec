// Moves between pages without reloading.

import { empty, fill, h } from "./dom.js";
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

/** A page gets the parts of its path, and a signal that fires when it is left. */
export async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [pattern, page] = routes.find(([one]) => one.test(location.pathname)) ?? routes[0];
  let content;
  try {
    content = await page(
      signal,
      ...(location.pathname.match(pattern) ?? []).slice(1).map((part) => part && decodeURIComponent(part)),
    );
  } catch (error) {
    const title =
      error.status === 404 ? t("Not found", "Не найдено") : t("The page did not open", "Страница не открылась");
    content = empty(title, error.message, h("a.button", { href: "/" }, t("To the agents", "К агентам")));
  }
  if (signal.aborted) return;
  const main = document.getElementById("page");
  const focused = document.activeElement.id;
  fill(main, content);
  (main.querySelector("[data-focus]") ?? (focused && document.getElementById(focused)) ?? main).focus?.({
    preventScroll: true,
  });
  scrollTo(0, 0);
  document.title = [main.querySelector("h1")?.textContent, "Minutka"].filter(Boolean).join(" · ");
  dispatchEvent(new Event("shown"));
}
