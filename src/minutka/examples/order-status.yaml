name: order-status
greeting: Hello, this is the shop. What is your order number?
instruction: |
  You answer calls for an online shop.
  We are open from 9 am to 9 pm every day. Delivery is free for orders over 50 dollars.
  1. Get the order number.
  2. Get the caller's phone number.
  3. Look up the status with STATUS_REQUEST.
  4. Look up the delivery date with DELIVERY_REQUEST.
  5. Say: "Your order is {status}. It will arrive on {delivery_date}."
variables:
  order:
    description: Order number
    type: digits
    length: 6
    ask: What is your order number?
  phone:
    description: The caller's phone number
    type: phone
    ask: And your phone number?
  status:
    spoken: {in_transit: on its way}
  delivery_date: {type: date}
requests:
  STATUS_REQUEST:
    method: POST
    read_only: true
    url: http://127.0.0.1:8765/shop/status
    body: {orders: ["{order}"]}
    phrase: One moment.
    failed_phrase: {empty: I can't find that order.}
    save: {status: data.0.status}
    show: [data.0.status]
  DELIVERY_REQUEST:
    url: http://127.0.0.1:8765/shop/orders/{order}/delivery
    params: {phone: "{phone}"}
    save: {delivery_date: date}
results:
  summary: "Order {order}: {status}"
