// Adds requests from a cURL command, an OpenAPI file or a recipe.

import { get, post, url } from "../lib/api.js";
import { dialog } from "../lib/dialogs.js";
import { button, fill, h, labelled, note, select, tick } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { go } from "../lib/router.js";
import { putSecret, secretInput } from "./secret-offers.js";

const MOST_LISTED = 200;
const NEXT = t("Next", "Далее");

export const importButtons = (draft) => [
  button(t("From cURL or OpenAPI", "Из cURL или OpenAPI"), () => addFrom(draft, askDocument)),
  button(t("From a recipe", "Готовый рецепт"), () => addFrom(draft, askRecipe)),
];

async function addFrom(draft, askSource) {
  const offered = await askSource(async (source, cancelled) => {
    const found = await post("/imports", source);
    cancelled.throwIfAborted();
    return { source, found };
  });
  if (!offered) return;
  const add = async (only) => {
    await draft.saved();
    const { added, ...view } = await post(`${draft.path}/import`, { ...offered.source, only });
    draft.take(view);
    return added;
  };
  const { operations, skipped } = offered.found;
  const added =
    operations.length === 1 && !skipped.length ? await add([operations[0].name]) : await choose(offered.found, add);
  if (!added) return;
  await go(draft.path + url`/requests/${added.requests[0]}`);
  await finish(added);
  await draft.reload(true);
}

function askDocument(read) {
  const text = h("textarea.code", {
    rows: 7,
    spellcheck: false,
    placeholder: "curl https://shop.example/api/orders/482915 -H 'Authorization: Bearer …'",
  });
  const file = h("input", { type: "file", accept: ".json,.yaml,.yml,.txt" });
  const address = h("input", { placeholder: "https://api.example.com" });
  const content = [
    labelled(t("Paste a cURL command", "Вставьте команду cURL"), text),
    labelled(t("Or choose an OpenAPI or Swagger file", "Или выберите файл OpenAPI либо Swagger"), file),
    labelled(t("The service's address, if it differs", "Адрес сервиса, если он другой"), address),
  ];
  const act = async (cancelled) =>
    read({ text: (await file.files[0]?.text()) ?? text.value, base_url: address.value.trim() }, cancelled);
  return dialog({
    title: t("Requests from documentation", "Запросы из документации"),
    content,
    action: NEXT,
    act,
    wide: true,
  });
}

async function askRecipe(read) {
  const recipes = await get("/recipes");
  const details = h(".stack");
  let values;
  const draw = () => {
    const recipe = recipes.find((one) => one.name === chosen.value);
    values = {};
    const input = (field) =>
      h("input", {
        placeholder: field.example,
        required: !field.default,
        oninput: (event) => (values[field.name] = event.target.value),
      });
    fill(
      details,
      h("p.muted", recipe.summary),
      recipe.fields.map((field) => labelled(field.label, input(field))),
    );
  };
  const chosen = select(
    recipes.map((recipe) => [recipe.name, recipe.title]),
    recipes[0].name,
    { onchange: draw },
  );
  draw();
  const content = [labelled(t("Service", "Сервис"), chosen), details];
  return dialog({
    title: t("From a recipe", "Готовый рецепт"),
    content,
    action: NEXT,
    act: (cancelled) => read({ recipe: chosen.value, values }, cancelled),
  });
}

function choose({ operations, skipped }, add) {
  const chosen = new Set(operations.length <= 5 ? operations.map((one) => one.name) : []);
  const list = h(".choices");
  const row = (one) =>
    tick([h("b", one.name), h("small", `${one.method} ${one.url}`), h("small", one.summary)], {
      checked: chosen.has(one.name),
      onchange: (event) => chosen[event.target.checked ? "add" : "delete"](one.name),
    });
  const draw = (wanted) => {
    const found = operations.filter((one) =>
      `${one.name} ${one.url} ${one.summary}`.toLowerCase().includes(wanted.toLowerCase()),
    );
    return fill(
      list,
      found.slice(0, MOST_LISTED).map(row),
      found.length > MOST_LISTED && h("p.hint", t("Search to see the rest.", "Остальные найдутся поиском.")),
    );
  };
  const search = h("input", {
    type: "search",
    placeholder: t("Find", "Найти"),
    "aria-label": t("Find", "Найти"),
    oninput: () => draw(search.value),
  });
  const left =
    skipped.length > 0 &&
    h(
      "details",
      h("summary", `${t("Can't be imported", "Нельзя импортировать")}: ${skipped.length}`),
      skipped.map((one) => h("p.hint", `${one.name}: ${one.reason}`)),
    );
  const content = [operations.length > 5 && search, draw(""), left];
  return dialog({
    title: t("Which requests to add", "Какие запросы добавить"),
    content,
    wide: true,
    action: t("Add", "Добавить"),
    act: () => add([...chosen]),
  });
}

function finish({ requests, secrets, notes }) {
  const unset = secrets.filter((secret) => !secret.is_stored);
  const inputs = unset.map(({ name }) => [name, secretInput()]);
  const content = [
    notes.slice(0, 20).map((text) => note("info", text)),
    secrets
      .filter((secret) => secret.is_stored)
      .map(({ name }) =>
        note("good", t(`The key is stored as the secret ${name}.`, `Ключ сохранён в секрете ${name}.`)),
      ),
    unset.map(({ name, hint }, index) => labelled(`${t("Secret", "Секрет")} ${name}`, inputs[index][1], hint)),
  ];
  const act = () =>
    Promise.all(inputs.filter(([, input]) => input.value).map(([name, input]) => putSecret(name, input.value)));
  return dialog({
    title: `${t("Requests added", "Добавлено запросов")}: ${requests.length}`,
    content,
    cancel: null,
    action: t("Done", "Готово"),
    act,
  });
}
