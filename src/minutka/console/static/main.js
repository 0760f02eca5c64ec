// The top bar, and which page each address shows.

import { call, start } from "./lib/api.js";
import { button, fill, h, keepingFocus } from "./lib/dom.js";
import { otherLanguage, switchLanguage, t } from "./lib/language.js";
import { route } from "./lib/router.js";

const PLACES = [
  ["/", t("Agents", "Агенты"), /^\/(agents|welcome|$)/],
  ["/history", t("History", "История"), /^\/history/],
  ["/charts", t("Charts", "Графики"), /^\/charts/],
  ["/settings", t("Settings", "Настройки"), /^\/settings/],
];

async function signOut() {
  await call("DELETE", "/api/session");
  location.assign("/login");
}

function drawTop() {
  const link = ([href, label, pattern]) =>
    h("a", { href, id: `top${href}`, ariaCurrent: pattern.test(location.pathname) ? "page" : null }, label);
  const demo = t("Demo: nothing is kept after it stops", "Демо: после остановки данные удалятся");
  fill(
    document.getElementById("top"),
    h("a.brand", { href: "/" }, "Minutka"),
    h("nav", PLACES.map(link)),
    h(
      ".row",
      start.is_demo && h("span.badge.warn", demo),
      button(otherLanguage, switchLanguage, "quiet"),
      !start.is_demo && button(t("Sign out", "Выйти"), signOut, "quiet"),
    ),
  );
}

const page =
  (name) =>
  async (...given) =>
    (await import(`./pages/${name}.js`)).default(...given);

drawTop();
addEventListener("shown", () => keepingFocus(drawTop));
route([
  [/^\/$/, page("agents")],
  [/^\/welcome$/, page("welcome")],
  [/^\/agents\/([^/]+)(?:\/([^/]+))?(?:\/([^/]+))?/, page("agent")],
  [/^\/history$/, page("history")],
  [/^\/history\/([^/]+)$/, page("conversation")],
  [/^\/charts$/, page("charts")],
  [/^\/settings$/, page("settings")],
]);
