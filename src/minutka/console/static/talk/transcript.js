// A conversation's turns, each with a timeline of what the agent did and how long it took.

import { badge, card, h, pairs } from "../lib/dom.js";
import { duration, ending } from "../lib/format.js";
import { t } from "../lib/language.js";

const PURPOSES = {
  "answer a side question": "отвечает на вопрос",
  "judge a condition": "проверяет условие",
  "judge the results": "определяет результаты",
  "lead the turn": "ведёт разговор",
  listen: "разбирает реплику",
  "read a response": "читает ответ сервиса",
  "read the transcript": "перечитывает разговор",
  "reshape a value": "готовит значение к озвучиванию",
  "word a line": "формулирует реплику",
  "word a phrase": "формулирует фразу",
};
const WAITS = {
  hearing: t("hearing", "распознавание"),
  model: t("model", "модель"),
  request: t("request", "запрос"),
  speech: t("speech", "синтез речи"),
};

function requestRow(row) {
  const status = row.reused
    ? t("not sent again", "повторно не отправлен")
    : row.status
      ? `HTTP ${row.status}`
      : t("no answer", "нет ответа");
  const facts = [
    row.url && [row.method, row.url],
    row.body && [t("Body", "Тело"), row.body],
    row.error && [t("Error", "Ошибка"), row.error],
    row.unknown && [t("Outcome", "Исход"), t("It may have taken effect.", "Запрос мог выполниться.")],
    ...(row.saved ?? []).map(([name, value]) => [`→ ${name}`, value]),
    row.shown && [t("The model saw", "Модель увидела"), row.shown],
  ];
  return [
    t("Request", "Запрос"),
    h(
      "details",
      h("summary", h("b", row.name), " ", badge(status, row.ok ? "good" : "bad")),
      pairs(facts.filter(Boolean)),
    ),
  ];
}

function waitRow(row) {
  const parts = Object.keys(WAITS).filter((part) => row[part] > 0);
  const bar = h(
    ".split",
    parts.map((part) => h(`.${part}`, { style: { flexGrow: row[part] * 1000 } })),
  );
  return [
    t("Wait", "Ожидание"),
    [bar, parts.map((part) => h(`span.legend.${part}`, `${WAITS[part]} ${duration(row[part])}`))],
  ];
}

const ROWS = {
  request: requestRow,
  wait: waitRow,
  model: (row) => [
    t("Model", "Модель"),
    [t(row.purpose, PURPOSES[row.purpose] ?? row.purpose), row.error && h(".note.bad", row.error)],
  ],
  variable: (row) => [t("Variable", "Переменная"), h("code", `${row.name} = ${row.value ?? "—"}`)],
  step: (row) => [
    `${t("Step", "Шаг")} ${row.step}${row.holds === null ? " ✓" : ""}`,
    [row.text, " ", row.holds !== null && badge(row.holds ? t("yes", "да") : t("no", "нет"))],
  ],
  say: (row) => [t("Phrase", "Фраза"), row.text],
  notice: (row) => [t("Phrase", "Фраза"), [row.text, row.error && h(".note.bad", row.error)]],
  interrupted: (row) => [t("Interrupted", "Перебили"), `${t("heard", "услышано")}: ${row.heard}`],
  end: (row) => [t("End", "Конец"), ending(row.reason)[0]],
};

function timeline(turn, open) {
  const share = (seconds) => `${(100 * seconds) / (turn.seconds || 1)}%`;
  const line = (row) => {
    const [kind, what] = ROWS[row.type]?.(row) ?? [row.type, row.text];
    const bar = h(`.${row.type}`, {
      style: { marginLeft: `min(${share(row.start)}, 100% - 5px)`, width: share(row.seconds ?? 0) },
    });
    return h(
      "li",
      h("span.muted", kind),
      h(".what", what),
      h(".track", row.type !== "wait" && bar),
      h("span.muted.time", row.seconds !== undefined && duration(row.seconds)),
    );
  };
  const count = (type) => turn.rows.filter((row) => row.type === type).length;
  const summary = [
    !turn.caller && !turn.agent && t("after the call", "после разговора"),
    turn.wait !== null && `${t("wait", "ожидание")} ${duration(turn.wait)}`,
    count("model") && `${t("model passes", "обращений к модели")}: ${count("model")}`,
    count("request") && `${t("requests", "запросов")}: ${count("request")}`,
  ];
  const hasFailed = turn.rows.some((row) => row.error);
  return h(
    "details.timeline",
    { open: open || hasFailed },
    h("summary", summary.filter(Boolean).join(" · ") || t("details", "подробности")),
    h("ol", turn.rows.map(line)),
  );
}

export const bubble = (who, text) =>
  h(
    `p.bubble.${who}`,
    h("span.unseen", who === "agent" ? t("Agent: ", "Агент: ") : t("Caller: ", "Собеседник: ")),
    h("span", text),
  );

export function turnsOf(conversation, isOpen = () => false) {
  return conversation.trace.map((turn, index) =>
    h(
      ".turn",
      turn.caller && bubble("caller", turn.caller),
      turn.agent && bubble("agent", turn.agent),
      turn.rows.some((row) => row.type !== "say") && timeline(turn, isOpen(index)),
    ),
  );
}

export const valuesCard = (title, values) =>
  values.length > 0 && card(title, pairs(values.map(([name, value]) => [name, value ?? "—"])));
