// Notes beside a field that holds a pasted token, or names a secret that has no value yet.

import { call, post, url } from "../lib/api.js";
import { askName, dialog } from "../lib/dialogs.js";
import { button, h, labelled, note } from "../lib/dom.js";
import { t } from "../lib/language.js";

export function secretNotes(draft, place) {
  const { tokens = [], secrets, secrets_used: used = [] } = draft.view;
  const pasted = tokens.filter((token) => ["section", "entry", "key"].every((part) => token[part] === place[part]));
  const text = JSON.stringify(draft.value(place));
  const unset = used.filter((name) => !secrets.includes(name) && text.includes(`{secret.${name}}`));
  return [
    pasted.map((token) =>
      note(
        "warn",
        h(
          "span",
          token.row && `${token.row}: `,
          t(
            "This looks like a key. Among the secrets it stays out of exports and the history.",
            "Похоже на ключ. Из секретов он не попадёт ни в экспорт, ни в историю.",
          ),
        ),
        button(t("Move to secrets", "Перенести в секреты"), () => moveToSecrets(draft, token), "small"),
      ),
    ),
    unset.map((name) =>
      note(
        "warn",
        h("span", t(`The secret ${name} has no value yet.`, `У секрета ${name} ещё нет значения.`)),
        button(t("Set it", "Задать"), () => askSecret(name).then(() => draft.reload(true)), "small"),
      ),
    ),
  ];
}

function moveToSecrets(draft, place) {
  return askName({
    title: t("Move to secrets", "Перенести в секреты"),
    label: t("Name of the secret", "Название секрета"),
    value: `${place.entry}_${place.row && place.row !== "Authorization" ? place.row : "token"}`
      .toUpperCase()
      .replace(/[^\p{L}\d]+/gu, "_"),
    action: t("Move", "Перенести"),
    async act(secret) {
      await draft.saved();
      draft.take(await post(`${draft.path}/secret`, { place, secret }));
    },
  });
}

export const secretInput = (properties) =>
  h("input", { type: "password", autocomplete: "new-password", ...properties });
export const putSecret = (name, value) => call("PUT", url`/api/secrets/${name}`, { value });

export function askSecret(name) {
  const input = secretInput({ required: true });
  const hint = t(
    "It is stored encrypted, and can't be read back.",
    "Хранится зашифрованным, прочитать его обратно нельзя.",
  );
  return dialog({
    title: name,
    content: labelled(t("Value", "Значение"), input, hint),
    action: t("Save", "Сохранить"),
    act: () => putSecret(name, input.value),
  });
}
