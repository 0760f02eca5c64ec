// Calls, how they ended, the caller's wait, and each request's failures and time.

import { get, url } from "../lib/api.js";
import { badge, card, empty, fill, h, later, select, table } from "../lib/dom.js";
import { day, duration, ending, number } from "../lib/format.js";
import { t } from "../lib/language.js";
import { agentOptions } from "./history.js";

const PERIODS = [
  ["7", t("7 days", "7 дней")],
  ["30", t("30 days", "30 дней")],
  ["90", t("90 days", "90 дней")],
];
const sum = (rows, key) => rows.reduce((total, row) => total + (row[key] ?? 0), 0);
const meanWait = (rows) => (sum(rows, "timed") ? sum(rows, "wait") / sum(rows, "timed") : null);
const percent = (part, whole) => `${number((100 * part) / (whole || 1), 1)}%`;
const meter = (share, kind = "") => h(`.meter.${kind}`, h("", { style: { width: `${share * 100}%` } }));
const figure = (label, value) => h(".card.figure", h("span.muted", label), h("b", value));

function byDay(rows, count) {
  return Array.from({ length: count }, (_, index) => {
    const date = new Date();
    date.setDate(date.getDate() - count + 1 + index);
    const iso = new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
    return { date, iso, rows: rows.filter((row) => row.day === iso) };
  });
}

function columns(days, valueOf, worded) {
  const values = days.map(({ rows }) => valueOf(rows) ?? 0);
  const most = Math.max(...values) || 1;
  const labels = days.map(({ date }, index) => `${day(date)}: ${worded(values[index])}`);
  const bars = values.map((value, index) =>
    h("", { title: labels[index] }, h("", { style: { height: `${(100 * value) / most}%` } })),
  );
  return h(
    ".chart",
    h("span.hint", worded(most)),
    h(".bars", { role: "img", "aria-label": labels.join("; ") }, bars),
    h(
      ".row.spread.hint",
      [0, days.length >> 1, days.length - 1].map((index) => h("span", day(days[index].date))),
    ),
  );
}

function endings(rows, agent, since) {
  const groups = [...Map.groupBy(rows, (row) => row.end_reason ?? "open")].map(([reason, own]) => [
    reason,
    sum(own, "calls"),
  ]);
  const all = sum(rows, "calls");
  const row = ([reason, calls]) => [
    h(
      "a",
      { href: url`/history?end_reason=${reason}&since=${since}` + (agent && url`&agent=${agent}`) },
      ending(reason)[0],
    ),
    meter(calls / all, ending(reason)[1] || "plain"),
    number(calls),
    percent(calls, all),
  ];
  return table([], groups.sort((one, other) => other[1] - one[1]).map(row));
}

function requests(rows) {
  if (!rows.length) return h("p.muted", t("No requests were sent.", "Запросов не было."));
  const slowest = Math.max(...rows.map((row) => row.mean_seconds)) || 1;
  const headings = [
    t("Request", "Запрос"),
    t("Agent", "Агент"),
    t("Sent", "Отправлено"),
    t("Failed", "Ошибок"),
    t("Mean time", "Среднее время"),
    "",
    t("Longest", "Наибольшее"),
  ];
  return table(
    headings,
    rows.map((row) => [
      h("b", row.request),
      row.agent,
      number(row.runs),
      row.failures ? badge(`${number(row.failures)} · ${percent(row.failures, row.runs)}`, "bad") : "0",
      duration(row.mean_seconds),
      meter(row.mean_seconds / slowest),
      duration(row.max_seconds),
    ]),
  );
}

function charts(totals, count, agent) {
  const days = byDay(totals.days, count);
  const calls = sum(totals.days, "calls");
  return [
    h(
      ".figures",
      figure(t("Conversations", "Разговоров"), number(calls)),
      figure(
        t("Ended in a failure", "Закончились сбоем"),
        percent(
          sum(
            totals.days.filter((row) => ending(row.end_reason)[1] === "bad"),
            "calls",
          ),
          calls,
        ),
      ),
      figure(t("Caller's wait", "Ожидание ответа"), duration(meanWait(totals.days))),
      figure(
        t("Failed requests", "Ошибок в запросах"),
        percent(sum(totals.requests, "failures"), sum(totals.requests, "runs")),
      ),
    ),
    h(
      ".halves",
      card(
        t("Conversations by day", "Разговоры по дням"),
        columns(days, (rows) => sum(rows, "calls"), number),
      ),
      card(
        t("Caller's wait", "Ожидание ответа"),
        h(".info", columns(days, meanWait, duration)),
        h(
          "p.hint",
          t(
            "Each conversation's longest wait for a reply, averaged.",
            "Самая долгая пауза перед ответом в разговоре, в среднем за день.",
          ),
        ),
      ),
    ),
    card(t("How they ended", "Чем закончились"), endings(totals.days, agent, days[0].iso)),
    card(t("Requests", "Запросы"), requests(totals.requests)),
  ];
}

async function loaded(agent, days) {
  const offset = -new Date().getTimezoneOffset() * 60;
  const totals = await get(url`/totals?agent=${agent}&days=${days}&utc_offset=${offset}`);
  if (totals.days.length) return h(".stack", charts(totals, Number(days), agent));
  return empty(
    t("No conversations in this period", "За этот период разговоров нет"),
    t(
      "Here you will see how many calls came, how they ended and which requests are slow.",
      "Здесь будет видно, сколько было звонков, чем они закончились и какие запросы тормозят.",
    ),
  );
}

export default async function chartsPage() {
  const { agent = "", days = "30" } = Object.fromEntries(new URLSearchParams(location.search));
  const shown = h("", later(loaded(agent, days)));
  const onchange = () => {
    history.replaceState(null, "", url`/charts?agent=${agentChoice.value}&days=${period.value}`);
    fill(shown, later(loaded(agentChoice.value, period.value)));
  };
  const agentChoice = select(await agentOptions(agent), agent, { onchange, "aria-label": t("Agent", "Агент") });
  const period = select(PERIODS, days, { onchange, "aria-label": t("Period", "Период") });
  return h(
    ".stack.column.broad",
    h(".row.spread", h("h1", t("Charts", "Графики")), h(".row", agentChoice, period)),
    shown,
    h(
      "p.hint",
      t("Your own conversations with drafts are not counted.", "Ваши пробные разговоры с черновиками не учитываются."),
    ),
  );
}
