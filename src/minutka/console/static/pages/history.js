// Stored conversations: search, filters and export. The filters live in the address, so a view can be shared.

import { call, get, url } from "../lib/api.js";
import { badge, button, empty, fill, h, labelled, note, select, table, tick } from "../lib/dom.js";
import { CHANNELS, ENDINGS, channel, duration, endingBadge, moment } from "../lib/format.js";
import { t } from "../lib/language.js";

const HEADINGS = [
  t("When", "Когда"),
  t("Agent", "Агент"),
  t("Caller", "Собеседник"),
  t("Ending", "Исход"),
  t("Longest wait", "Ожидание"),
  t("Results", "Результаты"),
];

export async function agentOptions(chosen) {
  const { agents } = await call("GET", "/api/agents");
  const names = new Set([...agents.map((agent) => agent.name), chosen].filter(Boolean));
  return [["", t("All agents", "Все агенты")], ...[...names].map((name) => [name, name])];
}

const row = (one) => [
  h("a.whole", { href: url`/history/${one.id}` }, moment(one.started_at)),
  [one.agent, " ", !one.version && badge(t("draft", "черновик"))],
  one.caller ?? h("span.muted", channel(one.channel)),
  endingBadge(one.end_reason),
  duration(one.wait),
  h("span.gist", one.gist),
];

/** The server takes moments, and the author picks days of the browser's time zone. */
function serverQuery(chosen) {
  const query = new URLSearchParams(chosen);
  for (const [name, time] of [
    ["since", "00:00:00"],
    ["until", "23:59:59.999"],
  ]) {
    if (query.has(name)) query.set(name, new Date(`${query.get(name)}T${time}`).toISOString());
  }
  return query;
}

export default async function historyPage() {
  const chosen = new URLSearchParams(location.search);
  const results = h(".stack");
  const exports = h(".row");
  let latest, timer;

  async function load(earlier = [], cursor = "") {
    const query = (latest = serverQuery(chosen));
    const page = await get(`/conversations?${query}&${url`cursor=${cursor}`}`);
    if (query !== latest) return;
    const rows = [...earlier, ...page.conversations];
    const more =
      page.next &&
      h(
        ".row",
        button(t("Show more", "Показать ещё"), () =>
          load(rows, page.next).then(() => results.querySelectorAll("a")[rows.length]?.focus()),
        ),
      );
    const none = chosen.size
      ? empty(
          t("Nothing found", "Ничего не найдено"),
          t("Try other words or fewer filters.", "Попробуйте другие слова или уберите фильтры."),
        )
      : empty(
          t("No conversations yet", "Разговоров пока нет"),
          t(
            "Talk to an agent, and the conversation will appear here with its results.",
            "Поговорите с агентом, и разговор появится здесь вместе с результатами.",
          ),
          h("a.button", { href: "/" }, t("To the agents", "К агентам")),
        );
    fill(results, rows.length ? h(".card.flush.conversations", table(HEADINGS, rows.map(row))) : none, more);
    const link = (format, label) =>
      h("a.button", { href: `/api/export?format=${format}&separator=${t(",", "%3B")}&${query}`, download: "" }, label);
    fill(
      exports,
      rows.length > 0 && [link("csv", t("Export for Excel", "Выгрузить для Excel")), link("jsonl", "JSON Lines")],
    );
  }

  function filter(name, control) {
    if (control.type === "checkbox") control.checked = chosen.has(name);
    else control.value = chosen.get(name) ?? "";
    control.oninput = () => {
      const value = control.type === "checkbox" ? control.checked : control.value.trim();
      chosen[value ? "set" : "delete"](name, value || undefined);
      history.replaceState(null, "", `/history?${chosen}`);
      clearTimeout(timer);
      timer = setTimeout(
        () => load().catch((error) => fill(results, note("bad", error.message))),
        control.type === "search" ? 200 : 0,
      );
    };
    return control;
  }

  const any = (entries) => select([["", t("Any", "Любой")], ...entries], "");
  const [agents] = await Promise.all([agentOptions(chosen.get("agent")), load()]);
  const undelivered = tick(
    t("Only those whose request after the call failed", "Только с неотправленным запросом после разговора"),
  );
  filter("undelivered", undelivered.control);
  const filters = h(
    "search.filters",
    labelled(
      t("Search", "Поиск"),
      filter(
        "search",
        h("input", {
          type: "search",
          placeholder: t("Words, a phone or an order number", "Слова, телефон или номер заказа"),
        }),
      ),
    ),
    labelled(t("Agent", "Агент"), filter("agent", select(agents, ""))),
    labelled(
      t("Ending", "Исход"),
      filter("end_reason", any(Object.entries(ENDINGS).map(([reason, [label]]) => [reason, label]))),
    ),
    labelled(t("Channel", "Канал"), filter("channel", any(Object.entries(CHANNELS)))),
    labelled(t("From", "С"), filter("since", h("input", { type: "date", max: "9999-12-31" }))),
    labelled(t("To", "По"), filter("until", h("input", { type: "date", max: "9999-12-31" }))),
  );
  return h(
    ".stack.column.broad",
    h(".row.spread", h("h1", t("History", "История")), exports),
    filters,
    undelivered,
    results,
  );
}
