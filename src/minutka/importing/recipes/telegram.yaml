title: Telegram
summary: {en: Send a message to a chat after each conversation., ru: Сообщение в чат после каждого разговора.}
fields:
  chat:
    label: {en: "The id of a chat that the bot is in, or a channel's @name", ru: "ID чата, в котором есть бот, или @имя канала"}
    example: "-1001234567890"
    pattern: "-?[0-9]{1,20}|@\\w{4,64}"
  address:
    label: {en: "The Bot API's address", ru: "Адрес Bot API"}
    example: https://api.telegram.org
    default: https://api.telegram.org
secrets:
  TELEGRAM_TOKEN: {en: "the bot's token, from BotFather", ru: токен бота от BotFather}
variables:
  call_topic:
    description: {en: "What the caller needs, in one sentence", ru: "С чем обращается собеседник, одним предложением"}
    type: text
    default: "—"
requests:
  NOTIFY_TELEGRAM:
    run: on_end
    method: POST
    url: <<address>>/bot{secret.TELEGRAM_TOKEN}/sendMessage
    body:
      chat_id: <<chat>>
      text:
        en: "Conversation {call.id} ended ({call.end_reason}): {call_topic}"
        ru: "Разговор {call.id} завершён ({call.end_reason}): {call_topic}"
    show: [ok, description]
