title: DaData
summary:
  en: Put an address into standard form, and find a company by its taxpayer number.
  ru: Стандартизация адреса и поиск организации по ИНН.
fields:
  address:
    label: {en: "The address of the suggestions API", ru: "Адрес API подсказок"}
    example: https://suggestions.dadata.ru
    default: https://suggestions.dadata.ru
  cleaner:
    label: {en: "The address of the cleaning API", ru: "Адрес API стандартизации"}
    example: https://cleaner.dadata.ru
    default: https://cleaner.dadata.ru
secrets:
  DADATA_TOKEN: {en: the API key, ru: API-ключ}
  DADATA_SECRET: {en: the secret key, ru: секретный ключ}
auth:
  dadata: {type: header, name: Authorization, value: "Token {secret.DADATA_TOKEN}"}
variables:
  address: {description: {en: The address as the caller gave it, ru: "Адрес, как его назвал собеседник"}, type: text}
  inn: {description: {en: "The taxpayer number (INN)", ru: ИНН}, type: digits}
  clean_address: {type: text}
  postal_code: {type: digits}
  company: {type: text}
requests:
  CLEAN_ADDRESS:
    prompt: {en: Put it into standard form., ru: Приведи его к стандартному виду.}
    method: POST
    read_only: true
    url: <<cleaner>>/api/v1/clean/address
    auth: dadata
    headers: {Accept: application/json, X-Secret: "{secret.DADATA_SECRET}"}
    body: ["{address}"]
    save: {clean_address: 0.result, postal_code: 0.postal_code}
    show: [0.result]
  FIND_COMPANY:
    prompt: {en: Look the company up., ru: Найди организацию.}
    method: POST
    read_only: true
    url: <<address>>/suggestions/api/4_1/rs/findById/party
    auth: dadata
    headers: {Accept: application/json}
    body: {query: "{inn}", count: 1}
    save: {company: suggestions.0.value}
    show: [suggestions.0.value]
