import csv
import io
import json
import time

from support.api import Answer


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
    assert await ids(client, "agent=other") == await ids(client, "until=2020-01-01") == []
    totals = await client.ok("GET", "/api/totals")
    assert sum(day["calls"] for day in totals["days"]) == 5
    assert ("STATUS", 1, 0) in [(row["request"], row["runs"], row["failures"]) for row in totals["requests"]]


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
    assert await ids(client) == [other]
    assert (await client("GET", f"/api/conversations/{on_line}")).status == 404
    assert not [file for file in tmp_path.glob("minutka.sqlite*") if b"79161234567" in file.read_bytes()]


async def test_retention_spares_what_is_open_or_still_owed(client, api):
    await client.publish("{name: quiet, instruction: Talk., greeting: Hi}")
    api.answers["/log"] = Answer(status=503)
    done, owing, still_open = await client.open("quiet"), await client.open("shop"), await client.open("quiet")
    for id in (done, owing):
        await client.ok("POST", f"/api/conversations/{id}/finish")
    await client.service.history.expire(time.time() + 1)
    assert await ids(client) == [still_open, owing]
