// The control for each kind of field. Each gets {id, value, onChange, words, field, text}, where `text` makes a text box.

import { button, fill, h, select } from "../lib/dom.js";
import { t } from "../lib/language.js";

const box =
  (options) =>
  ({ id, value, onChange, words, text }) =>
    text({ id, value, onChange, placeholder: words.placeholder, ...options });

function choice({ id, value, onChange, words, field }) {
  const blank = words.options[""];
  // The option that is the same as no key is listed once.
  const isBlank = (option) =>
    [blank, "none", field.key === "omit_empty" && "false"].some(
      (one) => one && one.toLowerCase() === option.toLowerCase(),
    );
  const current = field.options.find((option) => option.toLowerCase() === value.toLowerCase()) ?? value;
  const listed = [...new Set([...field.options, current])].filter((option) => option && !isBlank(option));
  const options = [["", blank], ...listed.map((option) => [option, words.options[option] ?? option])];
  return select(options, isBlank(current) ? "" : current, { id, onchange: (event) => onChange(event.target.value) });
}

function number({ id, value, onChange, words }) {
  return h("input", {
    id,
    value,
    inputMode: "decimal",
    placeholder: words.placeholder,
    oninput: (event) => onChange(event.target.value),
  });
}

function pairs({ id, value: rows, onChange, words, text }) {
  const element = h(".rows", { role: "group", "aria-label": words.label });
  const cell = (row, index, column) =>
    text({
      id: `${id}-${index}-${column}`,
      value: row[column],
      oneLine: true,
      kind: "code",
      placeholder: words.columns[column],
      "aria-label": words.columns[column],
      onChange: (typed) => ((row[column] = typed), onChange(rows)),
    });
  const remove = (index) => {
    rows.splice(index, 1);
    onChange(rows);
    draw().lastChild.focus();
  };
  const add = () => {
    rows.push(["", ""]);
    draw().querySelectorAll("textarea")[rows.length * 2 - 2].focus();
  };
  const line = (row, index) =>
    h(
      ".pair",
      cell(row, index, 0),
      cell(row, index, 1),
      button("×", () => remove(index), "quiet", { "aria-label": t("Remove the row", "Удалить строку") }),
    );
  const draw = () =>
    fill(
      element,
      rows.map(line),
      button(`+ ${words.add ?? t("Add a row", "Добавить строку")}`, add, "link", { id: `${id}-add` }),
    );
  return draw();
}

/** A key that takes one of several forms, such as a fixed phrase or a prompt. */
function variants(given) {
  const { id, value, onChange, words } = given;
  const held = { text: "", pairs: [] };
  const slot = () => (value.variant === "pairs" ? "pairs" : "text");
  const inner = h("");
  held[slot()] = value.value;
  const changed = (typed) => onChange({ variant: value.variant, value: (held[slot()] = typed) });
  const draw = () => {
    const control = { pairs, text: box(), prompt: box() }[value.variant];
    return fill(inner, control?.({ ...given, value: held[slot()], onChange: changed }));
  };
  const onchange = (event) => {
    value.variant = event.target.value;
    changed(held[slot()]);
    draw();
  };
  const properties = { id: `${id}-form`, onchange, "aria-label": `${words.label}: ${t("form", "вид")}` };
  return h(".variants", select(Object.entries(words.options), value.variant, properties), draw());
}

export const CONTROLS = {
  line: box({ oneLine: true, kind: "code" }),
  value: box({ oneLine: true }),
  text: box(),
  body: box({ kind: "code.tall" }),
  lines: box({ kind: "code" }),
  choices: box(),
  select: choice,
  flag: choice,
  number,
  pairs,
  phrase: variants,
  failure: variants,
  confirm: variants,
  spoken: variants,
};
