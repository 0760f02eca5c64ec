import csv
import io
import json
import time

from support.api import Answer
from support.server import eventually


async def ids(client, query=""):
    return [row["id"] for row in (await client.ok("GET", f"/api/conversations?{query}"))["conversations"]]


async def test_filters_paging_and_totals(client):
    made = [await client.open("shop", **{"call.from": f"+7916123456{n}"}) for n in range(5)]
    await client.say(made[1], "Ёлка за 100%", "482915")
    await client.ok("POST", f"/api/conversations/{made[2]}/finish")
    pages, cursor = [], ""
    while cursor is not None:
        page = await client.ok("GET", "/api/conversations", params={"limit": 2, "cursor": cursor})
        pages, cursor = [*pages, [row["id"] for row in page["conversations"]]], page["next"]
    assert pages == [[made[4], made[3]], [made[2], made[1]], [made[0]]]
    assert await ids(client, "search=ЕЛКА собран") == await ids(client, "search=%25") == [made[1]]
    assert await ids(client, "end_reason=hangup") == await ids(client, "caller=79161234562") == [made[2]]
    assert await ids(client, "caller=+7 (916) 123-45-62") == [made[2]]
    assert await ids(client, "agent=other") == await ids(client, "until=2020-01-01") == []
    totals = await client.ok("GET", "/api/totals")
    assert sum(day["calls"] for day in totals["days"]) == 5
    assert ("STATUS", 1, 0) in [(row["request"], row["runs"], row["failures"]) for row in totals["requests"]]


async def test_conversations_with_drafts_are_left_out_of_the_totals(client):
    id = (await client.ok("POST", "/api/conversations", {"agent": "shop", "draft": True}))["id"]
    await client.say(id, "482915")
    await client.ok("POST", f"/api/conversations/{id}/finish")

    async def has_delivered():
        return (await client.ok("GET", "/api/deliveries?status=sent"))["deliveries"]

    await eventually(has_delivered)
    assert await client.ok("GET", "/api/totals") == {"days": [], "requests": []}
    totals = await client.ok("GET", "/api/totals?drafts=true")
    assert (totals["days"][0]["calls"], [row["request"] for row in totals["requests"]]) == (1, ["LOG", "STATUS"])


async def test_exports(client):
    id = await client.open("shop", note='=HYPERLINK("x");=1')
    await client.say(id, "482915")
    await client.ok("POST", f"/api/conversations/{id}/finish")
    table = (await client("GET", "/api/export", headers={"Accept-Language": "ru-RU"})).body
    assert table.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(table.decode("utf-8-sig"), newline=""), delimiter=";")
    assert row["variable.note"] == "'=HYPERLINK(\"x\");'=1"
    assert (row["result.итог"], row["variable.cart"]) == ("482915: собран", "'7615917337495251231")
    assert "caller: 482915" in row["transcript"]
    (line,) = (await client("GET", "/api/export?format=jsonl")).body.splitlines()
    assert json.loads(line)["variables"]["cart"] == 7615917337495251231


async def test_one_callers_data_is_erased(client, tmp_path):
    on_line = await client.open("shop", **{"call.from": "+7 916 123-45-67"})
    dictated, other = await client.open("shop"), await client.open("shop", телефон="89160000000")
    await client.say(dictated, "482915", "8 916 123 45 67")
    await client.say(await client.open("shop"), "перезвоните на +7 (916) 123-45-67")
    await client.say(await client.open("shop"), "пишите на Ann@example.org.")
    await client.say(other, "joann@example.org, счёт 559161234567")
    assert await client.ok("POST", "/api/callers/erase", {"contact": "ann@example.org"}) == {"deleted": 1}
    assert await client.ok("POST", "/api/callers/erase", {"contact": "8 (916) 123-45-67"}) == {"deleted": 3}
    await client.open("shop", **{"call.from": "500"})
    same_amount = await client.open("shop", note="500")
    assert await client.ok("POST", "/api/callers/erase", {"contact": "500"}) == {"deleted": 1}
    assert await ids(client) == [same_amount, other]
    assert (await client("GET", f"/api/conversations/{on_line}")).status == 404
    assert not [file for file in tmp_path.glob("minutka.sqlite*") if b"79161234567" in file.read_bytes()]


async def test_a_contact_is_erased_though_it_was_dictated_and_never_became_a_value(client):
    async def said(agent, *lines):
        id = await client.open(agent)
        await client.say(id, *lines)
        return id

    for name, line in (("ru", "Слушаю вас?"), ("en", "Go on?")):
        steps = "".join(f'{number}. Say "{line}"\n' for number in (1, 2, 3))
        await client.publish(json.dumps({"name": name, "language": name, "mode": "steps", "instruction": steps}))
    await said("ru", "мой номер восемь девятьсот шестнадцать сто двадцать три сорок пять шестьдесят семь")
    await said("ru", "девятьсот шестнадцать сто двадцать три", "сорок пять шестьдесят семь")
    await said("ru", "8 916 123", "45 67")
    await said("en", "call me on nine one six, one two three, four five six seven")
    await said("en", "it is ann dot lee at example dot org")
    other = await said("ru", "девятьсот шестнадцать сто двадцать три сорок пять шестьдесят восемь")
    assert await client.ok("POST", "/api/callers/erase", {"contact": "916 123 45 67"}) == {"deleted": 4}
    assert await client.ok("POST", "/api/callers/erase", {"contact": "Ann.Lee@example.org"}) == {"deleted": 1}
    assert await ids(client) == [other]


async def test_retention_spares_what_is_open_or_has_not_been_delivered(client, api):
    await client.publish("{name: quiet, instruction: Talk., greeting: Hi}")
    done, still_open = await client.open("quiet"), await client.open("quiet")
    owing, refused = await client.open("shop"), await client.open("shop")
    api.answers["/log"] = lambda request: Answer(status=400 if request.json["call"] == refused else 503)
    for id in (done, owing, refused):
        await client.ok("POST", f"/api/conversations/{id}/finish")
    await eventually(lambda: ids(client, "undelivered=true"))
    await client.service.history.expire(time.time() + 1)
    assert await ids(client) == [refused, owing, still_open]
