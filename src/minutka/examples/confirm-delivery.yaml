# An outbound call: the host passes in `name` and `order`.
name: confirm-delivery
greeting: Hello {name}, this is the shop. Your order arrives on {planned}. Does that day suit you?
instruction: |
  You are calling a customer to confirm a delivery. The courier comes between 10 am and 6 pm.
  1. Ask whether the day suits them.
  2. If suits is yes, say "Great, see you on {planned}." and end the call.
  3. Ask for new_day.
  4. Move the delivery with MOVE.
  5. Say "Done, your order now arrives on {new_day}. Goodbye!" and end the call.
variables:
  name:
  order: {type: digits}
  planned: {type: date}
  suits: {description: Whether the day suits the customer, type: boolean, ask: "Does that day suit you?"}
  new_day: {description: The new delivery date, type: date, ask: "Which day would be better?"}
requests:
  PLANNED:
    run: on_start
    on_failure: hang_up
    url: http://127.0.0.1:8765/shop/orders/{order}/delivery
    save: {planned: date}
  MOVE:
    method: PUT
    url: http://127.0.0.1:8765/shop/orders/{order}/delivery
    body: {date: "{new_day}"}
    confirm: Shall I move the delivery to {new_day}?
    failed_phrase: {422: We can't deliver that soon.}
  LOG_CALL:
    run: on_end
    method: POST
    url: http://127.0.0.1:8765/shop/calls
    body: {order: "{order}", suits: "{result.suits}", moved_to: "{new_day}", ended: "{call.end_reason}"}
results:
  suits: "{suits}"
