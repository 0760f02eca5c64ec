import asyncio
import json

from support.api import Answer
from support.server import KEY, eventually

PHONE = "8 916 123 45 67"


async def test_a_whole_conversation_is_stored(client, api):
    opened = await client.ok(
        "POST",
        "/api/conversations",
        data=b'\xef\xbb\xbf{"agent":"shop","variables":{"note":[1.10,"\\u0000"]}}',
        headers={"Content-Type": "application/json"},
    )
    assert opened["text"] == "Назовите номер заказа."
    assert (await client.say(opened["id"], "482915"))["text"] == "Заказ собран Назовите телефон."
    assert (await client.say(opened["id"], PHONE))["end_reason"] == "completed"
    got = await client("GET", f"/api/conversations/{opened['id']}")
    assert b'"cart":7615917337495251231' in got.body and b'"note":[1.10,"\\u0000"]' in got.body
    assert (got.json["results"], got.json["caller"]) == ({"итог": "482915: собран"}, "79161234567")
    assert [line["role"] for line in got.json["transcript"]] == ["agent", "caller", "agent", "caller", "agent"]
    assert "response" in [event["type"] for event in got.json["trace"][1]["events"]]
    refused = await client("POST", f"/api/conversations/{opened['id']}/messages", {"text": "алло"})
    assert (refused.status, refused.error) == (409, "the conversation has ended (completed)")


async def test_a_conversation_keeps_its_version_across_a_publish_and_a_restart(start, shop):
    client = await start()
    old = await client.open("shop")
    assert (await client.publish(shop.replace("«Заказ", "«Посылка")))["version"] == 2
    new = await client.open("shop")
    await client.ok("POST", "/api/agents/shop/rollback", {"version": 1})
    rolled_back = await client.open("shop")
    client = await start()
    said = [(await client.say(id, "482915"))["text"].split()[0] for id in (old, new, rolled_back)]
    assert said == ["Заказ", "Посылка", "Заказ"]


async def test_drafts(client, shop):
    broken = shop.replace("{status}»", "{statsu}»")
    saved = await client.ok("PUT", "/api/agents/shop", data=broken.encode(), headers={"If-Match": '"1"'})
    assert "statsu" in saved["mistakes"][0]["message"]
    assert (await client("PUT", "/api/agents/shop", data=shop.encode(), headers={"If-Match": '"1"'})).status == 409
    assert (await client("POST", "/api/agents/shop/publish")).json["error"]["mistakes"]
    await client.publish(shop)
    assert (await client("GET", "/api/agents/shop")).body.decode() == broken
    assert (await client("GET", "/api/agents/shop/versions/1")).body.decode() == shop
    assert await client.open("shop")


async def test_two_messages_at_once_are_handled_in_order(client, api):
    gate = asyncio.Event()
    api.answers["/status"] = Answer({"status": "собран", "cart": 1}, gate=gate)
    id = await client.open("shop")
    first = asyncio.create_task(client.say(id, "482915"))
    await api.has_received(1)
    second = asyncio.create_task(client.say(id, PHONE))

    async def has_queued():
        return client.service.conversations._waiting[id] == 2

    await eventually(has_queued)
    gate.set()
    assert [(await turn)["text"] for turn in (first, second)] == ["Заказ собран Назовите телефон.", "Готово"]


async def test_a_repeated_key_is_handled_once(client, api):
    key, opening = {"Idempotency-Key": "a"}, {"agent": "shop"}
    ids = {(await client.ok("POST", "/api/conversations", opening, headers=key))["id"] for _ in range(2)}
    (id,) = ids
    await client.say(id, "482915")
    answers = await asyncio.gather(*(client.say(id, PHONE, headers=key) for _ in range(3)))
    assert answers[0] == answers[1] == answers[2]
    assert len(api.to("/book")) == 1
    other = await client("POST", f"/api/conversations/{id}/messages", {"text": "x"}, headers=key)
    assert other.status == 422


async def test_a_stream_ends_with_done(client):
    got = await client(
        "POST", f"/api/conversations/{await client.open('shop')}/messages", {"text": "482915", "stream": True}
    )
    events = [json.loads(line[6:]) for line in got.body.decode().split("\n\n") if line]
    assert "".join(event["text"] for event in events if event["type"] == "say") == "Заказ собран Назовите телефон."
    assert events[-1] == {"type": "done"}


async def test_an_interrupted_write_on_the_socket_is_kept_and_not_repeated(client, api):
    gate = asyncio.Event()
    api.answers["/book"] = Answer({}, gate=gate)
    id = await client.open("shop")
    await client.say(id, "482915")
    url, headers = f"{client.url}/api/conversations/{id}/ws", {"Authorization": f"Bearer {KEY}"}
    async with client.session.ws_connect(url, headers=headers) as socket:

        async def turn():
            events = []
            while (event := await socket.receive_json(timeout=30))["type"] not in ("done", "error"):
                events.append(event)
            return events, event

        await socket.send_str("{broken")
        assert (await turn())[1]["type"] == "error"
        await socket.send_json({"text": PHONE})
        await api.has_received(2)
        await socket.send_json({"type": "interrupt"})
        await socket.send_bytes(b'{"text": "\xff"}')  # frames are read in order, so its error follows the interruption
        assert (await turn())[1]["type"] == "error"
        gate.set()
        await turn()
        await socket.send_json({"text": "алло"})
        assert [event["text"] for event in (await turn())[0] if event["type"] == "say"] == ["Готово"]
    assert len(api.to("/book")) == 1


async def test_a_turn_that_is_interrupted_while_it_is_being_stored_is_kept(client, monkeypatch):
    id, database = await client.open("shop"), client.service.database
    write, storing, slow_disk = database.write_at_once, asyncio.Event(), asyncio.Event()

    async def write_slowly(*query):
        storing.set()
        await slow_disk.wait()
        return await write(*query)

    monkeypatch.setattr(database, "write_at_once", write_slowly)
    turn = client.service.turns.reply(id, "482915")
    await storing.wait()
    turn.interrupt()
    for _ in range(3):  # time enough for the lease to be given up, if it were
        await client.ok("GET", "/healthz")
    slow_disk.set()
    await turn.answer()
    assert (await client.conversation(id))["variables"]["заказ"] == "482915"


async def test_an_abandoned_conversation_is_finished(start, api):
    client = await start(idle_seconds=1)
    id = await client.open("shop", заказ="482915")
    await api.has_received(1)
    assert api.received[0].json == {"why": "idle", "call": id}
    assert (await client.conversation(id))["results"] == {"итог": "482915: "}


async def test_an_on_end_request_is_retried_under_one_key_even_across_a_restart(start, api):
    api.answers["/log"] = (Answer(status=503), Answer(drop=True), {})
    client = await start()
    id = await client.open("shop")
    await client.ok("POST", f"/api/conversations/{id}/finish")
    await api.has_received(1)
    client = await start()

    async def sent():
        return (await client.conversation(id))["deliveries"][0]["status"] == "sent"

    await eventually(sent)
    assert len(api.received) == 3
    assert len({(request.headers["Idempotency-Key"], request.body) for request in api.received}) == 1


async def test_a_stop_waits_for_an_on_end_request_that_is_under_way(start, api):
    gate = asyncio.Event()
    api.answers["/log"] = Answer({}, gate=gate)
    client = await start()
    id = await client.open("shop")
    await client.ok("POST", f"/api/conversations/{id}/finish")
    await api.has_received(1)
    restarting = asyncio.create_task(start())

    async def is_stopping():
        return client.service.deliveries._is_stopping

    await eventually(is_stopping)
    gate.set()
    assert (await (await restarting).conversation(id))["deliveries"][0]["status"] == "sent"
    assert len(api.received) == 1


async def test_a_refused_on_end_request_shows_up_and_can_be_sent_again(client, api):
    api.answers["/log"] = (Answer(status=400), {})
    id = await client.open("shop")
    await client.ok("POST", f"/api/conversations/{id}/finish")

    async def failed():
        return (await client.ok("GET", "/api/deliveries"))["deliveries"]

    assert [(row["conversation"], row["error"]) for row in await eventually(failed)] == [(id, "HTTP 400")]
    assert len((await client.ok("GET", "/api/conversations?undelivered=true"))["conversations"]) == 1
    await client.ok("POST", f"/api/conversations/{id}/redeliver")
    await api.has_received(2)


async def test_an_on_end_request_waits_for_the_value_that_an_earlier_one_saves(client, api):
    api.answers["/contact"] = (Answer(status=503), {"id": 7})
    await client.publish(f"""
    name: crm
    instruction: Talk.
    greeting: Hi
    requests:
      CONTACT: {{url: {api.url}/contact, method: POST, run: on_end, save: {{contact: id}}}}
      DEAL: {{url: {api.url}/deal, method: POST, run: on_end, body: {{contact: "{{contact}}"}}}}
    """)
    await client.ok("POST", f"/api/conversations/{await client.open('crm')}/finish")
    await api.has_received(3)
    assert [request.json for request in api.to("/deal")] == [{"contact": 7}]


async def test_bad_input_is_refused_with_its_cause(start):
    client = await start(max_conversations=1)
    for path, body, status, cause in [
        ("/api/conversations", {"agent": "nope\0"}, 404, "no agent"),
        ("/api/conversations", {"agent": "shop", "variables": {"заказ": "1"}}, 422, "6 digits"),
        ("/api/conversations", {"agent": "shop", "variables": {"note": "x" * 200_000}}, 413, "100 kB"),
        ("/api/conversations/nope/messages", {"text": "x"}, 404, "no conversation"),
        ("/api/conversations/nope/messages", {"text": "x" * 4001}, 422, "4000"),
        ("/api/conversations/nope/messages", {"txt": "x"}, 422, "text"),
    ]:
        got = await client("POST", path, body)
        assert (got.status, cause in got.error) == (status, True), got.body
    deep = await client("POST", "/api/conversations", data=b"[" * 100_000, headers={"Content-Type": "application/json"})
    assert deep.status in (400, 422)
    await client.open("shop")
    assert "MINUTKA_MAX_CONVERSATIONS" in (await client("POST", "/api/conversations", {"agent": "shop"})).error
