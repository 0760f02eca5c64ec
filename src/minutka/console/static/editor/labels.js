// The words for each field: its label, a hint, a placeholder, and the names of its options or columns.

import { t } from "../lib/language.js";

const AUTO = t("Automatic", "Автоматически");
const YES_NO = { true: t("Yes", "Да"), false: t("No", "Нет") };
const NAME_VALUE = [t("Name", "Название"), t("Value", "Значение")];
const PHRASE = { text: t("Fixed text", "Статичный текст"), prompt: t("From a prompt", "По промпту") };
const GO_ON = {
  continue: t("Go on with the call", "Продолжить разговор"),
  hang_up: t("Apologise and hang up", "Извиниться и завершить звонок"),
};

export const TYPES = {
  "": t("Not set", "Не задан"),
  text: t("Text", "Текст"),
  digits: t("Digits", "Цифры"),
  integer: t("Whole number", "Целое число"),
  number: t("Number", "Число"),
  boolean: t("Yes or no", "Да или нет"),
  phone: t("Phone", "Телефон"),
  email: t("E-mail", "Эл. почта"),
  date: t("Date", "Дата"),
  time: t("Time", "Время"),
  choice: t("Choice", "Выбор из вариантов"),
  list: t("List", "Список"),
};

const agent = {
  greeting: {
    label: t("Greeting", "Приветствие"),
    placeholder: t("Hello! What is your order number?", "Здравствуйте! Назовите номер заказа."),
  },
  instruction: {
    label: t("Instruction", "Инструкция"),
    hint: t(
      "Number the steps. Type { to insert a variable's value. A request runs only if you name it here, without braces.",
      "Пронумеруйте шаги. Наберите {, чтобы вставить значение переменной. Запрос выполнится, только если назвать его здесь, без скобок.",
    ),
  },
  language: {
    label: t("Language", "Язык"),
    options: { "": t("As in the instruction", "Как в инструкции"), ru: "Русский", en: "English" },
  },
  mode: {
    label: t("Who leads the call", "Кто ведёт разговор"),
    options: { "": AUTO, steps: t("The numbered steps", "Пронумерованные шаги"), model: t("The model", "Модель") },
    hint: t(
      "Steps are quick and work on a small model. A capable model can follow a free-form instruction.",
      "Шаги работают быстро даже на маленькой модели. Сильная модель справится и со свободной инструкцией.",
    ),
  },
  timezone: {
    label: t("Time zone", "Часовой пояс"),
    placeholder: "Europe/Moscow",
    hint: t("For words such as “tomorrow”.", "Для слов вроде «завтра»."),
  },
  country: { label: t("Country of phone numbers", "Страна телефонных номеров"), placeholder: t("US", "RU") },
  transfer_to: {
    label: t("Number to transfer to", "Номер для перевода звонка"),
    hint: t("A phone number or a SIP address.", "Номер телефона или SIP-адрес."),
  },
};

const variables = {
  description: {
    label: t("Description", "Описание переменной"),
    placeholder: t("The six-digit order number that the caller gives", "Шестизначный номер заказа, названный клиентом"),
    hint: t(
      "What to take from the conversation, and how to change it before saving.",
      "Какие данные извлечь из диалога и как изменить их перед сохранением.",
    ),
  },
  default: {
    label: t("Default value", "Значение по умолчанию"),
    hint: t(
      'Stands until a new value replaces it. Two quotes, "", make the variable optional.',
      'Действует, пока не записано новое. Две кавычки, "", делают переменную необязательной.',
    ),
  },
  type: {
    label: t("Type", "Тип"),
    options: TYPES,
    hint: t(
      "A typed value is checked, understood faster and spoken properly.",
      "Значение с типом проверяется, быстрее распознаётся и правильно произносится.",
    ),
  },
  length: { label: t("How many digits", "Сколько цифр") },
  divide_by: {
    label: t("Divide a saved number by", "Делить число из ответа на"),
    hint: t("100 turns cents into dollars.", "100 переводит копейки в рубли."),
  },
  choices: {
    label: t("Choices", "Варианты"),
    hint: t(
      "One on each line, or one {variable} that holds a saved list.",
      "По одному в строке или одна {переменная} с сохранённым списком.",
    ),
  },
  label: { label: t("Field that the caller hears", "Поле, которое слышит собеседник"), placeholder: "name" },
  format: { label: t("Format in requests", "Формат в запросах"), placeholder: "DD.MM.YYYY" },
  ask: { label: t("Question, word for word", "Вопрос дословно") },
  spoken: {
    label: t("How to say the value", "Как произносить значение"),
    options: { pairs: t("Words for values", "Слова для значений"), prompt: PHRASE.prompt },
    columns: [t("Value", "Значение"), t("Words", "Слова")],
  },
  example: { label: t("Sample for trial requests", "Пример для пробных запросов") },
};

const requests = {
  prompt: {
    label: t("Prompt (instruction)", "Промпт (инструкция)"),
    placeholder: t("What to send, and what to do with the response", "Какие данные отправить и что сделать с ответом"),
  },
  phrase: {
    label: t("Phrase before the request", "Фраза перед выполнением запроса"),
    options: PHRASE,
    placeholder: t("One moment, I'm checking.", "Минутку, проверяю."),
  },
  method: { label: t("Method", "Метод"), options: { "": "GET" } },
  timeout: { label: t("Timeout (seconds)", "Таймаут (в секундах)"), placeholder: "10" },
  url: {
    label: "URL",
    placeholder: t("https://shop.example/orders/{order}", "https://shop.example/orders/{номер_заказа}"),
  },
  params: { label: t("Parameters", "Параметры"), columns: NAME_VALUE, add: t("Add a parameter", "Добавить параметр") },
  headers: { label: t("Headers", "Заголовки"), columns: NAME_VALUE, add: t("Add a header", "Добавить заголовок") },
  body: {
    label: t("Body", "Тело запроса"),
    placeholder: t('{"orders": ["{order}"]}', '{"orders": ["{номер_заказа}"]}'),
  },
  save: {
    label: t("Context variables", "Контекстные переменные"),
    columns: [t("Variable", "Переменная"), t("Path to the field", "Путь до поля")],
    add: t("Add a field", "Добавить поле"),
    hint: t(
      "Fields of the response to save. The easy way: send a trial request and click a field.",
      "Поля ответа, которые нужно сохранить. Проще всего отправить пробный запрос и нажать на поле.",
    ),
  },
  show: {
    label: t("Token control", "Контроль токенов"),
    hint: t(
      "The fields that the model sees, one path on each line. With none, it sees the whole response.",
      "Поля, которые увидит модель, по одному пути в строке. Если пусто, она получит ответ целиком.",
    ),
  },
  auth: { label: t("Credentials", "Авторизация"), options: { "": t("None", "Нет") } },
  run: {
    label: t("When to send", "Когда выполнять"),
    options: {
      "": t("When the instruction says", "По инструкции"),
      on_start: t("As the call starts", "В начале разговора"),
      on_end: t("After the call", "После разговора"),
    },
  },
  read_only: {
    label: t("What it does to data", "Что делает с данными"),
    options: {
      "": t("As its method says", "Судя по методу"),
      true: t("Only reads", "Только читает"),
      false: t("Changes data", "Изменяет данные"),
    },
    hint: t(
      "A request that changes data is never sent twice.",
      "Запрос, который изменяет данные, не отправляется дважды.",
    ),
  },
  confirm: {
    label: t("Confirm with the caller", "Подтверждение у собеседника"),
    options: {
      usual: AUTO,
      true: t("Always", "Всегда"),
      text: t("With my question", "Своим вопросом"),
      false: t("Never", "Никогда"),
    },
  },
  answer: {
    label: t("Phrase on success", "Фраза при успехе"),
    hint: t("Said at once, with no wait for the model.", "Звучит сразу, без ожидания модели."),
  },
  delayed_phrase: {
    label: t("Phrase if the response is slow", "Фраза при долгом ответе"),
    options: PHRASE,
    hint: t("Said after two seconds with no response.", "Звучит, если ответа нет две секунды."),
  },
  failed_phrase: {
    label: t("Phrase on failure", "Фраза при ошибке"),
    options: { text: t("One for all", "Одна на все случаи"), pairs: t("By cause", "По причинам") },
    columns: [t("Cause", "Причина"), t("Phrase", "Фраза")],
    hint: t(
      "A cause is a status such as 404, or: empty (nothing was found), timeout (no answer in time), unknown (a change may have gone through), other.",
      "Причина — это код ответа, например 404, или: empty (ничего не найдено), timeout (сервис не успел ответить), unknown (изменение могло пройти), other (всё остальное).",
    ),
  },
  on_failure: {
    label: t("On failure", "При ошибке"),
    options: { "": AUTO, ask_again: t("Ask again", "Переспросить"), ...GO_ON },
  },
  on_timeout: { label: t("On timeout", "При таймауте"), options: { "": AUTO, ...GO_ON } },
  form: { label: t("Form fields, in place of JSON", "Поля формы вместо JSON"), columns: NAME_VALUE },
  text_body: { label: t("XML or text, in place of JSON", "XML или текст вместо JSON") },
  omit_empty: {
    label: t("Leave out empty values", "Пропускать пустые значения"),
    options: { "": YES_NO.false, true: YES_NO.true },
    hint: t("A field whose variable is empty is not sent.", "Поле с пустой переменной не отправляется."),
  },
  escape: {
    label: t("Replacements in values", "Замены в значениях"),
    columns: [t("Replace", "Что"), t("With", "На что")],
    hint: t(
      "For a service in whose filters a sign such as “;” has a meaning.",
      "Для сервиса, в фильтрах которого знак вроде «;» имеет особый смысл.",
    ),
  },
};

const results = {
  template: {
    label: t("Text to record", "Что записать"),
    placeholder: t("Order {order}: {status}", "Заказ {номер_заказа}: {status}"),
    hint: t(
      "Recorded when the call ends, for the history and exports.",
      "Записывается в конце разговора, для истории и выгрузки.",
    ),
  },
  prompt: {
    label: t("Question for the model", "Вопрос для модели"),
    placeholder: t("Was the caller satisfied?", "Остался ли клиент доволен?"),
  },
  type: { label: t("Type of the answer", "Тип ответа"), options: TYPES },
  choices: { label: t("Possible answers", "Варианты ответа"), hint: t("One on each line.", "По одному в строке.") },
};

const auth = {
  type: {
    label: t("Kind", "Способ"),
    options: {
      "": t("None", "Нет"),
      basic: t("User and password (Basic)", "Логин и пароль (Basic)"),
      bearer: t("Token (Bearer)", "Токен (Bearer)"),
      header: t("Key in a header", "Ключ в заголовке"),
      query: t("Key in the address", "Ключ в адресе"),
      oauth2: "OAuth 2",
    },
  },
  user: { label: t("User", "Логин") },
  password: { label: t("Password", "Пароль") },
  token: { label: t("Token", "Токен") },
  name: { label: t("Header or parameter", "Заголовок или параметр"), placeholder: "X-Api-Key" },
  value: { label: t("Key", "Ключ") },
  token_url: { label: t("Address that issues tokens", "Адрес для получения токена") },
  client_id: { label: "Client ID" },
  client_secret: { label: "Client secret" },
  refresh_token: {
    label: "Refresh token",
    hint: t(
      "The first one; later ones are stored. Without it, client credentials are used.",
      "Только первый, следующие сохранятся сами. Без него используется client credentials.",
    ),
  },
  scope: { label: "Scope" },
  token_params: {
    label: t("More fields for the token request", "Дополнительные поля запроса токена"),
    columns: NAME_VALUE,
  },
  send_as: {
    label: t("How to send the client's secret", "Как передавать client secret"),
    options: { "": "Basic", form: t("In a form", "В форме"), json: t("In JSON", "В JSON") },
  },
  ca_bundle: { label: t("Certificates to trust (PEM)", "Доверенные сертификаты (PEM)") },
};

export const WORDS = { agent, variables, requests, results, auth };
export const labelOf = (section, key) => WORDS[section][key]?.label ?? key;
