title: {en: Bitrix24, ru: Битрикс24}
summary: {en: Find a contact by phone and create a lead., ru: Поиск контакта по телефону и создание лида.}
fields:
  address:
    label: {en: "The portal's address", ru: "Адрес портала"}
    example: https://company.bitrix24.ru
  user:
    label: {en: "The number after /rest/ in the inbound webhook's address", ru: Число после /rest/ в адресе входящего вебхука}
    example: "1"
    pattern: "[0-9]{1,12}"
secrets:
  BITRIX24_KEY:
    en: the last part of the inbound webhook's address; it needs the crm permission
    ru: последняя часть адреса входящего вебхука; ему нужны права на CRM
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
  lead_id: {type: integer}
requests:
  FIND_CONTACT:
    prompt: {en: Look the caller up in the CRM., ru: Найди собеседника в CRM.}
    url: <<address>>/rest/<<user>>/{secret.BITRIX24_KEY}/crm.duplicate.findbycomm
    params:
      entity_type: CONTACT
      type: PHONE
      "values[]": ["{phone}", "+{phone}"]
    save: {contact_id: result.CONTACT.0}
    show: [result.CONTACT]
    on_failure: continue
  GET_CONTACT:
    prompt: {en: Read the contact that was found., ru: Прочитай найденный контакт.}
    url: <<address>>/rest/<<user>>/{secret.BITRIX24_KEY}/crm.item.get
    params: {entityTypeId: "3", id: "{contact_id}"}
    save: {contact_name: result.item.name}
    show: [result.item.name]
    on_failure: continue
  CREATE_LEAD:
    prompt: {en: Create a lead., ru: Создай лид.}
    method: POST
    url: <<address>>/rest/<<user>>/{secret.BITRIX24_KEY}/crm.item.add
    body:
      entityTypeId: 1
      fields:
        title: "{topic}"
        name: "{caller_name}"
        fm:
          - {typeId: PHONE, valueType: MOBILE, value: "+{phone}"}
    save: {lead_id: result.item.id}
    show: [result.item.id, error_description]
