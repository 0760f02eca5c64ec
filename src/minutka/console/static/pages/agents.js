// The list of agents.

import { versionName } from "../editor/versions.js";
import { call, url } from "../lib/api.js";
import { badge, empty, h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { createButtons, exampleCards } from "./starters.js";

const tile = ({ name, published, updated_at: at }) =>
  h(
    "a.tile",
    { href: url`/agents/${name}` },
    h(
      ".row.spread",
      h("b", name),
      published ? badge(versionName(published), "good") : badge(t("Not published", "Не опубликован")),
    ),
    h("span.muted", `${t("Changed", "Изменён")} ${moment(at)}`),
  );

export default async function agentsPage() {
  const { agents } = await call("GET", "/api/agents");
  const none = () =>
    empty(
      t("Make your first agent", "Создайте первого агента"),
      t(
        "Write what it should do in plain words, connect your service, and talk to it right here.",
        "Опишите словами, что он должен делать, подключите свой сервис и поговорите с ним прямо здесь.",
      ),
      createButtons(),
    );
  return h(
    ".stack.loose.column",
    h(".row.spread", h("h1", t("Agents", "Агенты")), agents.length > 0 && h(".row", createButtons())),
    agents.length ? h(".tiles", agents.map(tile)) : none(),
    h(".stack", h("h2", t("Start from an example", "Начните с примера")), exampleCards()),
  );
}
