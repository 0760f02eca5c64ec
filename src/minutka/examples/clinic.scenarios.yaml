now: 2027-03-01 10:00
api:
  СВОБОДНОЕ_ВРЕМЯ:
    body:
      slots:
        - {id: 2027-03-02T09:00, start: 09:00}
        - {id: 2027-03-02T10:30, start: 10:30}
scenarios:
  - name: Запись на завтра
    api: {ЗАПИСЬ: 201}
    turns:
      - записаться
      - caller: завтра
        sent: {СВОБОДНОЕ_ВРЕМЯ: {params: {date: 2027-03-02}}}
      - в десять тридцать
      - caller: 8 916 123 45 67
        said: Всё верно?
        not_sent: ЗАПИСЬ
      - caller: да
        said: Вы записаны
    expect:
      sent:
        ЗАПИСЬ: {body: {slot: 2027-03-02T10:30, phone: "79161234567"}}
      results: {цель_звонка: записаться}

  - name: Время только что заняли
    api: {ЗАПИСЬ: 409}
    turns: [записаться, завтра, в десять тридцать, 8 916 123 45 67, да]
    expect:
      said: Это время только что заняли
      not_said: Вы записаны

  - name: Запись без ответа не повторяется
    api: {ЗАПИСЬ: drops}
    turns: [записаться, завтра, в десять тридцать, 8 916 123 45 67, да]
    expect:
      sent: {ЗАПИСЬ: {times: 1}}
      not_said: Вы записаны

  - name: Отмена
    api:
      МОИ_ЗАПИСИ: {body: {bookings: [{id: b7, start: 2027-03-02T10:30}]}}
      ОТМЕНА: 204
    turns: [отменить, 8 916 123 45 67, да, да]
    expect:
      sent: {ОТМЕНА: {method: DELETE, path: /clinic/bookings/b7}}
      not_sent: ЗАПИСЬ
      ended: completed
