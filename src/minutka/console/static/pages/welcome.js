// The first run, after the password: a model, and then a first agent.

import { call } from "../lib/api.js";
import { card, h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { modelForm } from "./model.js";
import { createButtons, exampleCards } from "./starters.js";

export default async function welcomePage() {
  return h(
    ".stack.loose.column.slim",
    h(
      ".stack.tight",
      h("h1", t("Two steps to your first conversation", "Два шага до первого разговора")),
      h("p.muted", t("You can change all of this later.", "Всё это можно изменить позже.")),
    ),
    card(t("1. Choose a model", "1. Выберите модель"), modelForm(await call("GET", "/api/settings"))),
    card(t("2. Start from an example", "2. Начните с примера"), exampleCards(), h(".row.end", createButtons())),
  );
}
