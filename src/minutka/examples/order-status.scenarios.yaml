now: 2027-03-01 10:00
api:
  STATUS_REQUEST: {body: {data: [{status: in_transit, warehouse: North-7}]}}
  DELIVERY_REQUEST: {body: {date: 2027-03-05}}
scenarios:
  - name: An order on its way
    turns:
      - said: What is your order number?
      - caller: four eight two nine one five
        said: your phone number
        not_sent: STATUS_REQUEST
      - caller: two zero two five five five zero one four three
        said: Your order is on its way
    expect:
      sent:
        STATUS_REQUEST: {body: {orders: ["482915"]}}
        DELIVERY_REQUEST: {path: /shop/orders/482915/delivery, params: {phone: 12025550143}}
      variables: {delivery_date: 2027-03-05}
      results: {summary: "Order 482915: in_transit"}

  - name: An unknown order is asked for again
    api:
      STATUS_REQUEST: {body: {data: []}}
    turns:
      - one one one two two two
      - caller: two zero two five five five zero one four three
        said: [I can't find that order, What is your order number?]
    expect:
      not_said: Your order is

  - name: The shop's API hangs
    api: {STATUS_REQUEST: hangs}
    turns:
      - four eight two nine one five
      - two zero two five five five zero one four three
    expect:
      said: One moment
      not_said: Your order is
      ended: timeout
