now: 2027-03-01 10:00
scenarios:
  - name: Заказ в пути
    api:
      STATUS_REQUEST: {body: {data: [{status_ru: в пути}]}}
      DELIVERY_REQUEST: {body: {date: 2027-03-05}}
    turns:
      - "482915"
      - "79161234567"
      # Без read_only запрос POST считается записью, и в режиме steps агент сначала просит подтверждения.
      - caller: да
        said: [Минутку, в пути]
    expect:
      sent:
        STATUS_REQUEST: {body: {orders: ["482915"]}}
        DELIVERY_REQUEST: {path: /shop/orders/482915/delivery, params: {phone: 79161234567}}
      results: {итог: "Заказ 482915: в пути"}
