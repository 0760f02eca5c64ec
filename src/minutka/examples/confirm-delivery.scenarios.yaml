now: 2027-03-01 10:00
api:
  PLANNED: {body: {date: 2027-03-03}}
  LOG_CALL: 204
scenarios:
  - name: The day suits
    variables: {name: Anna, order: "482915"}
    turns:
      - said: Hello Anna
      - caller: "yes"
        said: Great, see you
    expect:
      sent: {LOG_CALL: {body: {order: "482915", suits: true, ended: completed}}}
      not_sent: MOVE

  - name: The delivery is moved
    variables: {name: Anna, order: "482915"}
    api: {MOVE: 200}
    turns:
      - "no"
      - caller: in five days
        said: Shall I move the delivery
        not_sent: MOVE
      - caller: "yes"
        sent: {MOVE: {body: {date: 2027-03-06}}}
    expect:
      results: {suits: false}
      ended: completed
