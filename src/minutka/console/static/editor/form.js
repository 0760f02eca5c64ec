// The fields of one entry, each with its mistakes beside it.

import { start } from "../lib/api.js";
import { changes, fill, h, note } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { CONTROLS } from "./controls.js";
import { WORDS } from "./labels.js";
import { secretNotes } from "./secret-offers.js";
import { smartText } from "./smart-text.js";

const SENT = ["url", "params", "headers", "body", "form", "text_body"];
const NARROW = ["select", "flag", "number"];

export function findingsOf(draft, matches) {
  const { mistakes, warnings } = draft.view;
  return [
    ...mistakes.filter(matches).map((one) => ({ ...one, kind: "bad" })),
    ...warnings.filter(matches).map((one) => ({ ...one, kind: "warn" })),
  ];
}

function notes(draft, place, extra = () => []) {
  const isNew = changes();
  return draft.watch(h(".notes", { "aria-live": "polite" }), (element) => {
    const found = findingsOf(
      draft,
      (one) => one.section === place.section && one.entry === place.entry && one.key === place.key,
    );
    const content = h(
      "",
      found.map((one) => note(one.kind, one.message)),
      extra(),
    );
    // Redrawing the same notes would take a button from under a click.
    if (isNew(content.textContent)) fill(element, [...content.children]);
  });
}

function namesFor(draft, { section, key }) {
  const names = (of) => draft.entries(of).map((entry) => entry.name);
  const { built_in: builtIn = [], at_end: atEnd = [] } = draft.view;
  const secrets = section === "auth" || SENT.includes(key) ? draft.view.secrets.map((name) => `secret.${name}`) : [];
  return {
    values: new Set(
      section === "auth"
        ? secrets
        : [...names("variables"), ...secrets, ...builtIn, ...(SENT.includes(key) ? atEnd : [])],
    ),
    requests: new Set(key === "instruction" ? names("requests") : []),
  };
}

function fieldBox(draft, section, entry, field) {
  const place = { section, entry, key: field.key };
  const id = `field-${field.key}`;
  const words = WORDS[section][field.key];
  const isAuth = section === "requests" && field.key === "auth";
  const control = CONTROLS[field.kind]({
    id,
    words,
    field: isAuth ? { ...field, options: draft.entries("auth").map((one) => one.name) } : field,
    value: draft.value(place),
    onChange: (value) => draft.set(place, value),
    text: (options) =>
      smartText({ ...options, names: () => namesFor(draft, place), "aria-describedby": `${id}-about` }),
  });
  const about = h(
    "",
    { id: `${id}-about` },
    notes(draft, place, () => secretNotes(draft, place)),
    words.hint && h("p.hint", words.hint),
  );
  const element = h(
    `.field.${NARROW.includes(field.kind) ? "half" : ""}`,
    { "data-key": field.key },
    h("label", { htmlFor: id }, words.label),
    control,
    about,
  );
  return draft.watch(element, () => {
    const type = field.types.length && draft.value({ ...place, key: "type" }).toLowerCase();
    element.hidden =
      Boolean(field.types.length) &&
      !field.types.includes(type) &&
      !(field.key in (draft.entry(section, entry)?.fields ?? {}));
  });
}

export function form(draft, section, entry = "") {
  const own = draft.entry(section, entry).fields;
  const fields = start.fields[section].filter(
    (field) => section !== "results" || (field.key === "template") === "template" in own,
  );
  const boxes = (folded) =>
    h(
      ".fields",
      fields.filter((field) => field.folded === folded).map((field) => fieldBox(draft, section, entry, field)),
    );
  const folded = fields.filter((field) => field.folded).map((field) => field.key);
  const memory = `unfolded:${section}`;
  const summary = draft.watch(h("summary", { id: "more" }), (element) => {
    const used = folded
      .filter((key) => key in (draft.entry(section, entry)?.fields ?? {}))
      .map((key) => WORDS[section][key].label);
    fill(element, t("More settings", "Дополнительно"), h("span.hint", used.join(", ")));
  });
  const more = h(
    "details.more",
    { open: draft.panels.get(memory), ontoggle: () => draft.panels.set(memory, more.open) },
    summary,
    boxes(true),
  );
  draft.watch(more, () => {
    more.open ||= draft.view.mistakes.some(
      (one) => one.section === section && one.entry === entry && folded.includes(one.key),
    );
  });
  return h(".stack", notes(draft, { section, entry, key: "" }), boxes(false), folded.length > 0 && more);
}
