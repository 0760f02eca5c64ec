// A tab with a list of variables, requests, results or credentials, and the form of the chosen one.

import { url } from "../lib/api.js";
import { askName, confirmDeletion } from "../lib/dialogs.js";
import { button, card, changes, empty, fill, h, keepingFocus, note, tick } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { go } from "../lib/router.js";
import { findingsOf, form } from "./form.js";
import { importButtons } from "./importing.js";
import { SECTIONS } from "./sections.js";
import { trialPanel } from "./trial.js";

const NAMING = t(
  "Letters, digits, “-” and “_”, with no spaces.",
  "Кириллица, латиница, цифры, «-» и «_», без пробелов.",
);
const SEARCH_FROM = 12;
const addressOf = (draft, section, name) => draft.path + url`/${section}/${name}`;

async function add(draft, section) {
  const judged =
    section === "results" && tick(t("The model judges it from the conversation", "Его определит модель по разговору"));
  const name = await askName({
    title: SECTIONS[section].add,
    label: SECTIONS[section].name,
    hint: NAMING,
    action: t("Add", "Добавить"),
    extra: judged,
    act: (entry) =>
      draft.change({ op: "add", section, entry, judged: judged && judged.control.checked }).then(() => entry),
  });
  if (!name) return;
  await go(addressOf(draft, section, name));
  document.querySelector(".fields :is(textarea, select)").focus();
}

async function rename(draft, section, entry) {
  const name = await askName({
    title: t("Rename", "Переименовать"),
    label: SECTIONS[section].name,
    value: entry,
    action: t("Rename", "Переименовать"),
    hint: t("It changes everywhere that it is used.", "Название изменится везде, где оно используется."),
    act: (to) => draft.change({ op: "rename", section, entry, to }).then(() => to),
  });
  if (name) await go(addressOf(draft, section, name), true);
}

function remove(draft, section, entry) {
  const text = t(
    "Places that still use it will be marked as mistakes.",
    "Места, где это название ещё используется, будут отмечены как ошибки.",
  );
  return confirmDeletion(t(`Delete ${entry}?`, `Удалить ${entry}?`), text, () =>
    draft.change({ op: "remove", section, entry }),
  );
}

function list(draft, section, chosen) {
  const memory = `search:${section}`;
  const links = h("nav.entries", { "aria-label": SECTIONS[section].title });
  const isNew = changes();
  const draw = () => {
    const wanted = (draft.panels.get(memory) ?? "").toLowerCase();
    const marks = new Map(
      findingsOf(draft, (one) => one.section === section)
        .reverse()
        .map((one) => [one.entry, one.kind]),
    );
    const saved = new Set(
      draft
        .entries("requests")
        .flatMap(({ fields }) => fields.save ?? [])
        .map(([name]) => name),
    );
    const rows = draft
      .entries(section)
      .map(({ name, fields }) => [
        name,
        SECTIONS[section].gist(fields) || (saved.has(name) ? t("From a response", "Из ответа сервиса") : ""),
        marks.get(name),
      ]);
    const shown = rows.filter(([name, gist]) => `${name} ${gist}`.toLowerCase().includes(wanted));
    if (!isNew(JSON.stringify(shown))) return;
    const link = ([name, gist, mark]) =>
      h(
        "a",
        { href: addressOf(draft, section, name), id: `entry-${name}`, ariaCurrent: name === chosen ? "page" : null },
        h("b", name),
        mark &&
          h(`span.dot.${mark}`, {
            title: mark === "bad" ? t("Has mistakes", "Есть ошибки") : t("Has advice", "Есть совет"),
          }),
        h("small", gist),
      );
    keepingFocus(() => fill(links, shown.map(link)));
  };
  const search = h("input", {
    type: "search",
    id: "entry-search",
    value: draft.panels.get(memory),
    placeholder: t("Find", "Найти"),
    "aria-label": t("Find", "Найти"),
    oninput: () => (draft.panels.set(memory, search.value), draw()),
  });
  requestAnimationFrame(
    () => (links.scrollTop = (links.querySelector("[aria-current]")?.offsetTop ?? 0) - links.clientHeight / 2),
  );
  return [(draft.entries(section).length >= SEARCH_FROM || search.value) && search, draft.watch(links, draw)];
}

function details(draft, section, name) {
  const savers =
    section === "variables"
      ? draft.entries("requests").filter(({ fields }) => fields.save?.some(([saved]) => saved === name))
      : [];
  const links = savers.map((request, index) => [
    index > 0 && ", ",
    h("a", { href: addressOf(draft, "requests", request.name) }, request.name),
  ]);
  const actions = h(
    ".row",
    button(t("Rename", "Переименовать"), () => rename(draft, section, name), "quiet"),
    !savers.length && button(t("Delete", "Удалить"), () => remove(draft, section, name), "quiet"),
  );
  const source =
    savers.length > 0 &&
    note("info", h("span", t("Filled from the response of ", "Заполняется из ответа на запрос "), links));
  return card(null, h(".row.spread", h("h2", name), actions), source, form(draft, section, name));
}

export const entriesTab = (section) => (draft, wanted) => {
  const words = SECTIONS[section];
  const adding = (kind) => [
    button(words.add, () => add(draft, section), kind, { id: "add" }),
    section === "requests" && importButtons(draft),
  ];
  const chosen = (draft.entry(section, wanted) ?? draft.entries(section)[0])?.name;
  if (chosen === undefined) return empty(words.none, words.about, adding("primary"));
  const side = h("aside.stack.tight", list(draft, section, chosen), adding(""));
  if (section !== "requests") return h(".listed", side, details(draft, section, chosen));
  return h(".listed.trial", side, details(draft, section, chosen), trialPanel(draft, chosen));
};
