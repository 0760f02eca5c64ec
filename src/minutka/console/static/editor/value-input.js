// An input for a variable's value that suits its type, so that nobody has to guess how a date is written.

import { h, labelled, select } from "../lib/dom.js";
import { t } from "../lib/language.js";

function optionsOf(type, choices = "") {
  if (type === "boolean") return Object.entries({ true: t("Yes", "Да"), false: t("No", "Нет") });
  return type === "choice" && !choices.startsWith("{") && choices.split("\n").map((choice) => [choice, choice]);
}

/** What is typed goes into `values[name]`. */
export function valueInput(draft, values, name, { label = name, placeholder } = {}) {
  const fields = draft.entry("variables", name)?.fields ?? {};
  const type = fields.type?.toLowerCase();
  const options = optionsOf(type, fields.choices);
  const value = values[name] ?? "";
  const properties = { id: `value-${name}`, oninput: (event) => (values[name] = event.target.value) };
  const control = options
    ? select([["", "—"], ...options], value, properties)
    : h("input", { type: ["date", "time"].includes(type) ? type : "text", value, placeholder, ...properties });
  return labelled(label, control);
}
