title: amoCRM
summary:
  en: Find a contact by phone and create a deal with its contact.
  ru: Поиск контакта по телефону и создание сделки с контактом.
fields:
  address:
    label: {en: "The account's address", ru: "Адрес аккаунта"}
    example: https://company.amocrm.ru
secrets:
  AMOCRM_TOKEN: {en: "a private integration's long-lived token", ru: долгосрочный токен приватной интеграции}
auth:
  amocrm: {type: bearer, token: "{secret.AMOCRM_TOKEN}"}
variables:
  phone:
    description: {en: "The caller's phone number", ru: Номер телефона собеседника}
    type: phone
  caller_name:
    description: {en: "The caller's name", ru: Имя собеседника}
    type: text
  topic:
    description: {en: "What the caller needs, in a few words", ru: "С чем обращается собеседник, в нескольких словах"}
    type: text
  contact_id: {type: integer}
  contact_name: {type: text}
  contact_email: {type: email}
  deal_id: {type: integer}
requests:
  FIND_CONTACT:
    prompt: {en: Look the caller up in the CRM., ru: Найди собеседника в CRM.}
    url: <<address>>/api/v4/contacts
    auth: amocrm
    params: {query: "{phone}", limit: "1"}
    save:
      contact_id: _embedded.contacts.0.id
      contact_name: _embedded.contacts.0.name
      contact_email: "$._embedded.contacts[0].custom_fields_values[?@.field_code == 'EMAIL'].values[0].value"
    show: [_embedded.contacts.0.name]
    on_failure: continue
  CREATE_DEAL:
    prompt: {en: Create a deal., ru: Создай сделку.}
    method: POST
    url: <<address>>/api/v4/leads/complex
    auth: amocrm
    body:
      - name: "{topic}"
        _embedded:
          contacts:
            - name: "{caller_name}"
              custom_fields_values:
                - field_code: PHONE
                  values:
                    - {enum_code: MOB, value: "+{phone}"}
    save: {deal_id: 0.id}
    show: [0.id, detail]
