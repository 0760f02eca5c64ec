title: {en: "1C:Enterprise (OData)", ru: "1С:Предприятие (OData)"}
summary:
  en: Find an order by its number and a counterparty by its taxpayer number.
  ru: Поиск заказа по номеру и контрагента по ИНН.
fields:
  address:
    label: {en: "The address of the published infobase", ru: "Адрес опубликованной базы"}
    example: https://1c.example.com/trade
  orders:
    label: {en: "The orders' document in your configuration", ru: Имя документа заказа в вашей конфигурации}
    example: ЗаказКлиента
    default: ЗаказКлиента
    pattern: "[^\\W\\d]\\w{0,79}"
secrets:
  ONEC_USER: {en: "the name of a user who may use OData", ru: имя пользователя с доступом к OData}
  ONEC_PASSWORD: {en: "that user's password", ru: пароль этого пользователя}
notes:
  - en: Field names differ between configurations. On the server, a LAN host must be in MINUTKA_ALLOW_HOSTS.
    ru: Имена реквизитов зависят от конфигурации. На сервере адрес из локальной сети нужно добавить в MINUTKA_ALLOW_HOSTS.
auth:
  onec: {type: basic, user: "{secret.ONEC_USER}", password: "{secret.ONEC_PASSWORD}"}
variables:
  order_number:
    description: {en: "The order's whole number, as in its document", ru: "Полный номер заказа, как в документе"}
    type: text
  inn: {description: {en: "The taxpayer number (INN)", ru: ИНН}, type: digits}
  order_status: {type: text}
  order_total: {type: number}
  counterparty: {type: text}
requests:
  FIND_ORDER:
    prompt: {en: Look the order up., ru: Найди заказ.}
    url: <<address>>/odata/standard.odata/Document_<<orders>>
    auth: onec
    params:
      $format: json
      $filter: "Number eq '{order_number}' and DeletionMark eq false"
      $orderby: Date desc
      $top: "1"
    save: {order_status: value.0.Статус, order_total: value.0.СуммаДокумента}
    show: [value.0.Статус, value.0.СуммаДокумента, "$['odata.error'].message.value"]
    failed_phrase: {empty: {en: "I can't find that order.", ru: Такого заказа нет.}}
  FIND_COUNTERPARTY:
    prompt: {en: Look the company up., ru: Найди организацию.}
    url: <<address>>/odata/standard.odata/Catalog_Контрагенты
    auth: onec
    params:
      $format: json
      $filter: "ИНН eq '{inn}' and DeletionMark eq false"
      $select: Description
      $top: "1"
    save: {counterparty: value.0.Description}
    show: [value.0.Description, "$['odata.error'].message.value"]
