// One stored conversation, with its trace and results.

import { makeScenario } from "../editor/scenarios.js";
import { versionName } from "../editor/versions.js";
import { call, get, url } from "../lib/api.js";
import { confirmDeletion } from "../lib/dialogs.js";
import { badge, button, card, h, pairs } from "../lib/dom.js";
import { channel, duration, endingBadge, moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { go, show } from "../lib/router.js";
import { turnsOf, valuesCard } from "../talk/transcript.js";

const DELIVERY = {
  sent: [t("Sent", "Отправлен"), "good"],
  pending: [t("Waiting", "Ожидает"), "info"],
  failed: [t("Failed", "Не отправлен"), "bad"],
};

function deliveries({ id, deliveries: owed }) {
  const again = () => call("POST", url`/api/conversations/${id}/redeliver`).then(show);
  return card(
    t("Requests after the call", "Запросы после разговора"),
    pairs(
      owed.map(({ request, status, error }) => [request, [badge(...DELIVERY[status]), error && h("p.hint", error)]]),
    ),
    owed.some(({ status }) => status === "failed") && button(t("Send again", "Отправить ещё раз"), again),
  );
}

async function remove(id) {
  const text = t(
    "Its transcript, results and recording are deleted for good.",
    "Текст, результаты и запись будут удалены безвозвратно.",
  );
  if (
    await confirmDeletion(t("Delete this conversation?", "Удалить разговор?"), text, () =>
      call("DELETE", url`/api/conversations/${id}`),
    )
  )
    await go("/history");
}

export default async function conversationPage(_, id) {
  const one = await get(url`/conversations/${id}`);
  const facts = [
    [t("Agent", "Агент"), [h("a", { href: url`/agents/${one.agent}` }, one.agent), ` · ${versionName(one.version)}`]],
    [t("Channel", "Канал"), channel(one.channel)],
    one.caller && [t("Caller", "Собеседник"), one.caller],
    one.ended_at && [t("Length", "Длительность"), duration((new Date(one.ended_at) - new Date(one.started_at)) / 1000)],
    [t("Longest wait", "Самое долгое ожидание"), duration(one.wait)],
  ];
  const recording =
    one.has_recording &&
    h("audio", { controls: true, preload: "metadata", src: url`/api/conversations/${id}/recording` });
  return h(
    ".stack.column.broad",
    h(
      ".row.spread",
      h(".row", h("h1", moment(one.started_at)), endingBadge(one.end_reason)),
      h(
        ".row",
        button(t("Make it a scenario", "Сделать сценарием"), () => makeScenario(one)),
        button(t("Delete", "Удалить"), () => remove(id), "quiet"),
      ),
    ),
    h(
      ".beside",
      card(null, recording, h(".transcript", turnsOf(one))),
      h(
        "aside.stack",
        card(null, pairs(facts.filter(Boolean))),
        valuesCard(t("Results", "Результаты"), one.results),
        valuesCard(t("Variables", "Переменные"), one.variables),
        one.deliveries.length > 0 && deliveries(one),
      ),
    ),
  );
}
