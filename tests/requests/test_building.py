import pytest


async def test_awkward_values_arrive_unchanged(send, api):
    value = 'ООО "Ромашка"\nC:\\new 10% {x}'
    await send({"method": "post", "url": "API/o/{v}", "params": {"q": "{v}"}, "body": '["{v}"]'}, {"v": value})
    assert api.received[0].json == [value]
    assert api.received[0].query == [("q", value)]
    assert api.received[0].path.count("/") == 2


async def test_numbers_keep_every_digit(send, api):
    api.answers["/x"] = b'{"id": 7615917337495251231123, "sum": 10.50, "long": 0.12345678901234567890123}'
    body = '{"id": 7615917337495251231, "price": 1.10}'
    outcome = await send({"method": "POST", "body": body, "save": {"id": "id", "sum": "sum"}})
    assert api.received[0].body == b'{"id":7615917337495251231,"price":1.10}'
    assert outcome.shown == '{"id":7615917337495251231123,"sum":10.50,"long":0.12345678901234567890123}'
    assert outcome.saved == {"id": 7615917337495251231123, "sum": 10.5}


async def test_types_decide_the_json_type(send, api):
    types = {"d": "digits", "p": "phone", "n": "integer", "b": "boolean", "l": "list"}
    variables = {name: {"type": kind} for name, kind in types.items()} | {
        "day": {"type": "date", "format": "DD.MM.YYYY"}
    }
    values = {"d": 482915, "p": "(202) 555-0143", "n": "4", "b": "true", "l": "a", "day": "2027-03-05"}
    await send({"method": "POST", "body": {name: f"{{{name}}}" for name in values}}, values, variables)
    assert api.received[0].json == {
        "d": "482915",
        "p": "12025550143",
        "n": 4,
        "b": True,
        "l": ["a"],
        "day": "05.03.2027",
    }


async def test_the_written_query_stays_and_parameters_follow(send, api):
    request = {"url": "API/Справочник?a=%7e+b&flag#top", "params": {"select[]": ["ID", "{v}"], "id": "{ids}"}}
    await send(request, {"v": "a b", "ids": [1, 2]})
    path = "/%D0%A1%D0%BF%D1%80%D0%B0%D0%B2%D0%BE%D1%87%D0%BD%D0%B8%D0%BA"
    assert api.received[0].target == f"{path}?a=%7e+b&flag&select%5B%5D=ID&select%5B%5D=a%20b&id=1&id=2"


@pytest.mark.parametrize(
    ("request_keys", "value", "cause"),
    [
        ({"url": "API/o/{v}/x"}, "..", "segment"),
        ({"url": "API/o/{v}"}, "", "segment"),
        ({"headers": {"X": "{v}"}}, "a\r\nHost: b", "line break"),
        ({"url": "API/x?$filter=Id eq {v}"}, "1 or true", "unquoted"),
        ({"params": {"$filter": "{v}"}}, "Id gt 0", "unquoted"),
        ({"headers": {"X": "{secret.ABSENT}"}}, "", "MINUTKA_SECRET_ABSENT"),
        ({"params": {"a": "{v.id}"}}, {"other": 1}, "v.id"),
        ({"body": {"{v}": 1, "admin": False}}, "admin", "two keys"),
    ],
)
async def test_a_value_that_would_reshape_the_request_stops_it(send, api, request_keys, value, cause):
    outcome = await send(request_keys, {"v": value})
    assert (outcome.ok, api.received) == (False, [])
    assert cause in outcome.error


async def test_filters_are_escaped(send, api):
    await send({"url": "API/C('{v}')?$filter=N eq '{v}' and D ge {d}"}, {"v": "O'Neil", "d": "2027-01-05"})
    await send({"params": {"filter": "name={v};archived=false"}, "escape": {";": "\\;"}}, {"v": "a;b"})
    assert api.received[0].path == "/C('O%27%27Neil')"
    assert api.received[0].query == [("$filter", "N eq 'O''Neil' and D ge 2027-01-05")]
    assert api.received[1].query == [("filter", "name=a\\;b;archived=false")]


async def test_an_empty_default_makes_a_variable_optional(send, api):
    assert (await send({"params": {"note": "{v}"}}, variables={"v": {"default": ""}})).ok
    assert api.received[0].query == [("note", "")]


async def test_an_on_end_request_leaves_out_what_has_no_value(send, api):
    request = {"run": "on_end", "method": "POST", "url": "API/x?a={v}&b=1", "params": {"c": "{v}"}}
    await send(request | {"body": {"v": "{v}", "list": ["{v}", 1], "zero": 0}}, variables={"v": {}})
    assert (api.received[0].target, api.received[0].json) == ("/x?b=1", {"list": [1], "zero": 0})


async def test_a_value_of_the_wrong_type_is_refused(send, api):
    outcome = await send({"params": {"n": "{v}"}}, {"v": "12345"}, {"v": {"type": "digits", "length": 6}})
    assert (outcome.error, api.received) == ("v must be exactly 6 digits", [])
