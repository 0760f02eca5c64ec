title: YCLIENTS
summary:
  en: Offer services, staff and free times, and book a visit.
  ru: Выбор услуги, сотрудника и свободного времени, онлайн-запись.
fields:
  company:
    label: {en: "The branch's id, as in the address of its calendar", ru: "ID филиала, как в адресе журнала записи"}
    example: "4564"
    pattern: "[0-9]{1,12}"
  address:
    label: {en: "The API's address", ru: "Адрес API"}
    example: https://api.yclients.com
    default: https://api.yclients.com
secrets:
  YCLIENTS_PARTNER_TOKEN: {en: the partner token, ru: токен партнёра}
  YCLIENTS_USER_TOKEN: {en: the user token, ru: токен пользователя}
notes:
  - en: Booking fails if the branch requires a code by SMS or an e-mail address for online bookings.
    ru: Запись не пройдёт, если филиал требует для онлайн-записи код из SMS или адрес почты.
auth:
  yclients:
    type: header
    name: Authorization
    value: "Bearer {secret.YCLIENTS_PARTNER_TOKEN}, User {secret.YCLIENTS_USER_TOKEN}"
variables:
  phone:
    description: {en: "The caller's phone number", ru: Номер телефона собеседника}
    type: phone
  caller_name:
    description: {en: "The caller's name", ru: Имя собеседника}
    type: text
  services: {type: list}
  staff: {type: list}
  slots: {type: list}
  service: {description: {en: The service, ru: Услуга}, type: choice, choices: "{services}", label: title}
  master: {description: {en: The specialist, ru: Специалист}, type: choice, choices: "{staff}", label: name}
  day: {description: {en: The day of the visit, ru: День визита}, type: date}
  slot: {description: {en: The time of the visit, ru: Время визита}, type: choice, choices: "{slots}", label: time}
  record_id: {type: integer}
requests:
  LIST_SERVICES:
    prompt: {en: List what can be booked., ru: "Узнай, на что можно записаться."}
    url: <<address>>/api/v1/book_services/<<company>>
    auth: yclients
    headers: {Accept: application/vnd.yclients.v2+json}
    save: {services: data.services}
    show: ["data.services.*.title", "data.services.*.price_min"]
  LIST_STAFF:
    prompt: {en: List who can do it., ru: "Узнай, кто это делает."}
    url: <<address>>/api/v1/book_staff/<<company>>
    auth: yclients
    headers: {Accept: application/vnd.yclients.v2+json}
    params: {"service_ids[]": "{service.id}"}
    save: {staff: "$.data[?@.bookable == true]"}
    show: ["$.data[?@.bookable == true].name"]
  LIST_TIMES:
    prompt: {en: List what is free., ru: "Узнай, когда свободно."}
    url: <<address>>/api/v1/book_times/<<company>>/{master.id}/{day}
    auth: yclients
    headers: {Accept: application/vnd.yclients.v2+json}
    params: {"service_ids[]": "{service.id}"}
    save: {slots: data}
    show: ["data.*.time"]
    failed_phrase: {empty: {en: There is no free time on that day., ru: На этот день свободного времени нет.}}
  BOOK_VISIT:
    prompt: {en: Make the booking., ru: Оформи запись.}
    method: POST
    url: <<address>>/api/v1/book_record/<<company>>
    auth: yclients
    headers: {Accept: application/vnd.yclients.v2+json}
    body:
      phone: "{phone}"
      fullname: "{caller_name}"
      email: ""
      appointments:
        - {id: 1, services: ["{service.id}"], staff_id: "{master.id}", datetime: "{slot.datetime}"}
    save: {record_id: data.0.record_id}
    show: [data.0.record_id, meta.message]
