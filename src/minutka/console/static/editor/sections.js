// The words of the tabs that list entries.

import { t } from "../lib/language.js";
import { TYPES, WORDS } from "./labels.js";

export const SECTIONS = {
  variables: {
    title: t("Variables", "Переменные"),
    add: t("Add a variable", "Добавить переменную"),
    name: t("Name of the variable", "Название переменной"),
    none: t("No variables yet", "Переменных пока нет"),
    about: t(
      "A variable holds what the caller said or what a service answered: an order number, a date, a status.",
      "В переменной хранится то, что сказал собеседник или ответил сервис: номер заказа, дата, статус.",
    ),
    gist: (fields) => fields.description || (fields.type && TYPES[fields.type]),
  },
  requests: {
    title: t("Requests to external services", "Запросы к внешним сервисам"),
    add: t("Add a request", "Добавить запрос"),
    name: t(
      "Unique name of the request, for use in the instruction",
      "Уникальное название запроса для использования в промпте",
    ),
    none: t("No requests yet", "Запросов пока нет"),
    about: t(
      "With a request the agent looks something up or books something in the middle of a call. Fill one in, or start from an API's documentation.",
      "С помощью запроса агент прямо в разговоре узнаёт или записывает данные. Заполните его сами или возьмите из документации сервиса.",
    ),
    gist: (fields) => fields.url && `${fields.method ?? "GET"} ${fields.url.replace(/^https?:\/\/[^/]*/, "")}`,
  },
  results: {
    title: t("Results", "Результаты"),
    add: t("Add a result", "Добавить результат"),
    name: t("Name of the result", "Название результата"),
    none: t("No results yet", "Результатов пока нет"),
    about: t(
      "A result is recorded when a call ends. You will see it in the history and in exports.",
      "Результат фиксируется в конце разговора. Он виден в истории и попадает в выгрузку.",
    ),
    gist: (fields) => fields.template || fields.prompt,
  },
  auth: {
    title: t("Credentials", "Авторизация"),
    add: t("Add credentials", "Добавить авторизацию"),
    name: t("Name of the service", "Название сервиса"),
    none: t("No credentials yet", "Авторизация не настроена"),
    about: t(
      "Say once how to sign in to a service, then choose it in each request under “More settings”.",
      "Один раз опишите вход в сервис, а затем выбирайте его в запросах, в разделе «Дополнительно».",
    ),
    gist: (fields) => WORDS.auth.type.options[fields.type],
  },
};
