// A response as a tree. Clicking a field saves it to a variable or shows it to the model; the server writes the paths.

import { post } from "../lib/api.js";
import { dialog } from "../lib/dialogs.js";
import { badge, button, fill, h, labelled, tick } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { t } from "../lib/language.js";

const ITEMS = t("items", "элементов");
const FIELDS = t("fields", "полей");

export function responseTree(draft, request, trial, top) {
  const uses = new Uses(draft, request);
  const load = (location, offset = 0) => post(`${trial}/branch`, { location, offset });

  function rows(location, page) {
    const more =
      page.next &&
      h(
        "li",
        button(
          t("Show more", "Показать ещё"),
          async () => {
            const following = rows(location, await load(location, page.next));
            more.replaceWith(...following);
            following[0].querySelector("button").focus();
          },
          "link",
        ),
      );
    return [...page.rows.map(row), more].filter(Boolean);
  }

  function row(node) {
    const isBranch = "count" in node;
    const summary = isBranch ? `${node.is_list ? ITEMS : FIELDS}: ${number(node.count)}` : node.value;
    const marks = h("span.marks");
    const field = button(
      [h("span.key", String(node.location.at(-1))), h(isBranch ? "span.muted" : "span.value", summary), marks],
      () => uses.ask(node).then(() => field.focus()),
      "node",
      { title: node.path },
    );
    field.mark = () => fill(marks, uses.marks(node));
    field.mark();
    const children = h("ul", node.page && rows(node.location, node.page));
    const toggle =
      isBranch &&
      node.count > 0 &&
      button(
        "",
        async () => {
          if (!children.firstChild) fill(children, rows(node.location, await load(node.location)));
          children.hidden = toggle.ariaExpanded === "true";
          toggle.ariaExpanded = String(!children.hidden);
        },
        "toggle",
        { ariaExpanded: String(Boolean(node.page)), "aria-label": `${t("Open", "Раскрыть")} ${node.path}` },
      );
    return h("li", h(".line", toggle || h("span.toggle"), field), isBranch && children);
  }

  if (!top.rows?.length) return h("pre", top.text || t("The response is empty.", "Ответ пустой."));
  const tree = h("ul.tree", rows([], top));
  uses.onChange = () => tree.querySelectorAll(".node").forEach((field) => field.mark());
  tree.onpointerenter = uses.onChange;
  return [
    h(
      "p.hint",
      t(
        "Click a field to save it or to show it to the model.",
        "Нажмите на поле, чтобы сохранить его или показать модели.",
      ),
    ),
    tree,
  ];
}

/** What the request does with each field. */
class Uses {
  constructor(draft, entry) {
    this.draft = draft;
    this.save = { section: "requests", entry, key: "save" };
    this.show = { section: "requests", entry, key: "show" };
  }

  of(node) {
    const isThis = (path) => path === node.path || path === node.every;
    const shown = this.draft.value(this.show).split("\n").filter(Boolean);
    const saved = this.draft.value(this.save);
    return {
      saved: saved.find(([, path]) => isThis(path)),
      shown: shown.find(isThis),
      allSaved: saved,
      allShown: shown,
    };
  }

  marks(node) {
    const { saved, shown } = this.of(node);
    return [saved && badge(`→ ${saved[0]}`, "good"), shown && badge(t("model", "модели"), "info")];
  }

  ask(node) {
    const { saved, shown } = this.of(node);
    const saves = tick(t("Save to a variable", "Сохранить в переменную"), { checked: Boolean(saved || !shown) });
    const name = h("input", {
      value: saved?.[0] ?? node.name,
      list: "variable-names",
      autocomplete: "off",
      oninput: () => (saves.control.checked = true),
    });
    const shows = tick(t("Show to the model", "Показать модели"), { checked: Boolean(shown) });
    const every = tick(t("From every item of the list", "Из каждого элемента списка"), {
      checked: (saved?.[1] ?? shown) === node.every,
    });
    const known = h(
      "datalist",
      { id: "variable-names" },
      this.draft.entries("variables").map((one) => h("option", { value: one.name })),
    );
    const content = [
      node.value && h("pre", node.value),
      saves,
      labelled(t("Variable", "Переменная"), name),
      known,
      shows,
      node.every !== node.path && every,
    ];
    const act = () =>
      this.apply(
        node,
        every.control.checked ? node.every : node.path,
        saves.control.checked && name.value.trim(),
        shows.control.checked,
      );
    return dialog({ title: node.path, content, action: t("Done", "Готово"), act });
  }

  apply(node, path, variable, isShown) {
    const { saved, shown, allSaved, allShown } = this.of(node);
    const others = allSaved.filter((row) => row !== saved);
    const taken = others.find(([name]) => name === variable);
    if (taken)
      throw new Error(
        t(
          `${variable} already takes ${taken[1]}. Choose another name.`,
          `В ${variable} уже сохраняется ${taken[1]}. Выберите другое название.`,
        ),
      );
    const rows = saved
      ? allSaved.map((row) => (row === saved ? [variable, path] : row))
      : [...allSaved, [variable, path]];
    this.draft.set(this.save, variable ? rows : others);
    this.draft.set(this.show, [...allShown.filter((line) => line !== shown), ...(isShown ? [path] : [])].join("\n"));
    this.draft.saved();
    this.onChange();
    this.draft.onRedraw();
  }
}
