// The top bar, and which page each address shows.

import { signOut, start } from "./lib/api.js";
import { button, fill, h } from "./lib/dom.js";
import { otherLanguage, switchLanguage, t } from "./lib/language.js";
import { route } from "./lib/router.js";
import agentPage from "./pages/agent.js";
import agentsPage from "./pages/agents.js";
import chartsPage from "./pages/charts.js";
import conversationPage from "./pages/conversation.js";
import historyPage from "./pages/history.js";
import settingsPage from "./pages/settings.js";
import welcomePage from "./pages/welcome.js";

const PLACES = [
  ["/", t("Agents", "Агенты"), /^\/(agents|welcome|$)/],
  ["/history", t("History", "История"), /^\/history/],
  ["/charts", t("Charts", "Графики"), /^\/charts/],
  ["/settings", t("Settings", "Настройки"), /^\/settings/],
];

const links = PLACES.map(([href, label]) => h("a", { href, id: `top${href}` }, label));
const demo = t("Demo: nothing is kept after it stops", "Демо: после остановки данные удалятся");
fill(
  document.getElementById("top"),
  h("a.brand", { href: "/" }, "Minutka"),
  h("nav", links),
  h(
    ".row",
    start.is_demo && h("span.badge.warn", demo),
    button(otherLanguage, switchLanguage, "quiet"),
    !start.is_demo && button(t("Sign out", "Выйти"), signOut, "quiet"),
  ),
);
addEventListener("moved", () =>
  PLACES.forEach(([, , pattern], at) => (links[at].ariaCurrent = pattern.test(location.pathname) ? "page" : null)),
);

route([
  [/^\/$/, agentsPage],
  [/^\/welcome$/, welcomePage],
  [/^\/agents\/([^/]+)(?:\/([^/]+))?(?:\/([^/]+))?/, agentPage],
  [/^\/history$/, historyPage],
  [/^\/history\/([^/]+)$/, conversationPage],
  [/^\/charts$/, chartsPage],
  [/^\/settings$/, settingsPage],
]);
