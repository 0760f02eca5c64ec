// The ways to make an agent: from nothing, from an example, or from a file.

import { post, url } from "../lib/api.js";
import { askName } from "../lib/dialogs.js";
import { button, h } from "../lib/dom.js";
import { language, t } from "../lib/language.js";
import { go } from "../lib/router.js";

const EXAMPLES = [
  [
    "order-status",
    "en",
    t("Order status", "Статус заказа"),
    t(
      "Takes an order number and a phone, and tells when it will arrive.",
      "Спрашивает номер заказа и телефон, сообщает дату доставки.",
    ),
  ],
  [
    "order-status-ru",
    "ru",
    t("Order status", "Статус заказа"),
    t("Uses only the basic fields, and two requests to a shop.", "Только основные поля и два запроса к магазину."),
  ],
  [
    "clinic",
    "ru",
    t("Clinic appointments", "Запись в клинику"),
    t("Offers free times, books one and cancels it.", "Предлагает свободное время, записывает и отменяет запись."),
  ],
  [
    "confirm-delivery",
    "en",
    t("Delivery confirmation", "Подтверждение доставки"),
    t("Calls a customer to confirm or move a delivery.", "Звонит клиенту, чтобы подтвердить или перенести доставку."),
  ],
];

async function create(source, value, hint, tab = "instruction") {
  const made = await askName({
    title: t("New agent", "Новый агент"),
    label: t("Name", "Название"),
    value,
    hint,
    action: t("Create", "Создать"),
    act: (name) => post("/agents", { ...source, name }),
  });
  if (made) await go(url`/agents/${made.name}/${tab}`);
}

export function createButtons() {
  const file = h("input", { type: "file", accept: ".yaml,.yml,.json", hidden: true });
  file.onchange = async () => {
    const [chosen] = file.files;
    const text = await chosen.text();
    file.value = "";
    const made = await post("/agents", { text }).catch(() => null);
    await (made
      ? go(url`/agents/${made.name}`)
      : create(
          { text },
          chosen.name.replace(/\.\w+$/, ""),
          t("Its own name is missing or taken.", "В файле нет названия, или оно занято."),
        ));
  };
  return [
    button(t("Import a file", "Загрузить файл"), () => file.click()),
    button(t("New agent", "Новый агент"), () => create({}, ""), "primary"),
    file,
  ];
}

export function exampleCards() {
  const hint = t(
    "The example talks to a made-up service that Minutka runs on this server. Its address is added to the allowed hosts.",
    "Пример обращается к учебному сервису, который Minutka запустит на этом сервере. Его адрес добавится в разрешённые.",
  );
  const tile = ([example, spoken, title, text]) =>
    button(
      [
        h(
          ".row.spread",
          h("b", title),
          h("span.badge", spoken === "ru" ? t("Russian", "по-русски") : t("English", "по-английски")),
        ),
        h("span.muted", text),
      ],
      () => create({ example }, example, hint, "try"),
      "tile",
    );
  return h(".tiles", EXAMPLES.toSorted((one, other) => (other[1] === language) - (one[1] === language)).map(tile));
}
