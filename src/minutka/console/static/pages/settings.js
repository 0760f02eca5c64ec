// The model, secrets, API keys, allowed hosts and how long the history is kept.

import { askSecret, putSecret, secretInput } from "../editor/secret-offers.js";
import { call, url } from "../lib/api.js";
import { askName, confirmDeletion, inform } from "../lib/dialogs.js";
import { badge, button, card, fill, h, labelled, table } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/toast.js";
import { modelForm } from "./model.js";

const DELETE = t("Delete", "Удалить");

/** A card whose content is loaded again after each of its actions. */
async function liveCard(title, about, content) {
  const body = h(".stack");
  const redrawing = (action) => async () =>
    (await action()) && (await draw()).querySelector(":scope > .row button").focus();
  const draw = async () => fill(body, await content(redrawing));
  return card(title, h("p.muted", about), await draw());
}

function addSecret(taken) {
  const value = secretInput({ required: true });
  return askName({
    title: t("Add a secret", "Добавить секрет"),
    label: t("Name", "Название"),
    action: t("Save", "Сохранить"),
    extra: labelled(t("Value", "Значение"), value),
    act(name) {
      if (taken.includes(name))
        throw new Error(t("There is already a secret of this name.", "Секрет с таким названием уже есть."));
      return putSecret(name, value.value).then(() => true);
    },
  });
}

async function secrets(redrawing) {
  const { secrets: stored } = await call("GET", "/api/secrets");
  const remove = (name) =>
    confirmDeletion(
      `${DELETE} ${name}?`,
      t("Requests that use it will fail.", "Запросы с ним перестанут работать."),
      () => call("DELETE", url`/api/secrets/${name}`).then(() => true),
    );
  const row = ({ name, usable }) => [
    [h("code", `{secret.${name}}`), !usable && badge(t("Enter it again", "Введите заново"), "bad")],
    h(
      ".row.end",
      button(
        t("Replace", "Заменить"),
        redrawing(() => askSecret(name)),
        "small",
      ),
      button(
        DELETE,
        redrawing(() => remove(name)),
        "small",
      ),
    ),
  ];
  const add = button(
    t("Add a secret", "Добавить секрет"),
    redrawing(() => addSecret(stored.map((one) => one.name))),
  );
  return [stored.length > 0 && table([], stored.map(row)), h(".row", add)];
}

async function addKey() {
  const made = await askName({
    title: t("Create a key", "Создать ключ"),
    label: t("Who will use it", "Кто будет им пользоваться"),
    action: t("Create", "Создать"),
    act: (name) => call("POST", "/api/keys", { name }),
  });
  const shown = made && h("input.code", { value: made.key, readOnly: true, onfocus: () => shown.select() });
  if (made)
    await inform(
      made.name,
      labelled(t("Copy the key now: it is shown only once", "Скопируйте ключ сейчас: он показывается один раз"), shown),
    );
  return made;
}

async function keys(redrawing) {
  const { keys: stored } = await call("GET", "/api/keys");
  const remove = (name) =>
    confirmDeletion(
      `${DELETE} ${name}?`,
      t("Programs that use it lose access.", "Программы с этим ключом потеряют доступ."),
      () => call("DELETE", url`/api/keys/${name}`).then(() => true),
    );
  const row = ({ name, created_at: at }) => [
    h("b", name),
    moment(at),
    h(
      ".row.end",
      button(
        DELETE,
        redrawing(() => remove(name)),
        "small",
      ),
    ),
  ];
  const docs = h("a", { href: "/docs", target: "_blank" }, t("API reference", "Описание API"));
  return [
    stored.length > 0 && table([], stored.map(row)),
    h(".row", button(t("Create a key", "Создать ключ"), redrawing(addKey)), docs),
  ];
}

function optionCard(title, about, control, changes) {
  control.ariaLabel = title;
  const save = async () => {
    if (!control.reportValidity()) return;
    await call("PATCH", "/api/settings", changes());
    toast(t("Saved", "Сохранено"));
  };
  return card(
    title,
    h("p.muted", about),
    control,
    h(".row", button(t("Save", "Сохранить"), save, "", { disabled: control.disabled })),
  );
}

export default async function settingsPage() {
  const [settings, ...lists] = await Promise.all([
    call("GET", "/api/settings"),
    liveCard(
      t("Secrets", "Секреты"),
      t(
        "Tokens and passwords for your services. Only requests can use them; the model and the history never see them.",
        "Токены и пароли ваших сервисов. Ими пользуются только запросы: модель и история их не видят.",
      ),
      secrets,
    ),
    liveCard(
      t("API keys", "Ключи API"),
      t(
        "For your own programs that start conversations or read the history.",
        "Для ваших программ, которые начинают разговоры или читают историю.",
      ),
      keys,
    ),
  ]);
  const hosts = h("textarea.code", {
    rows: 3,
    value: settings.allow_hosts.join("\n"),
    placeholder: "crm.office.lan\n192.168.1.20:8080",
  });
  const days = h("input", {
    type: "number",
    min: 1,
    value: settings.retention_days,
    disabled: settings.fixed.includes("retention_days"),
    placeholder: t("For ever", "Бессрочно"),
  });
  return h(
    ".stack.loose.column.slim",
    h("h1", t("Settings", "Настройки")),
    card(t("Model", "Модель"), modelForm(settings)),
    lists,
    optionCard(
      t("Allowed hosts", "Разрешённые адреса"),
      t(
        "Requests can reach the internet freely, and a private network only at these addresses. One on each line.",
        "В интернет запросы идут свободно, а во внутреннюю сеть — только по этим адресам. По одному в строке.",
      ),
      hosts,
      () => ({ allow_hosts: hosts.value.split(/[\s,]+/).filter(Boolean) }),
    ),
    optionCard(
      t("Days to keep conversations", "Сколько дней хранить разговоры"),
      t("Older ones are deleted for good.", "Более старые удаляются безвозвратно."),
      days,
      () => ({ retention_days: days.value ? Number(days.value) : null }),
    ),
  );
}
