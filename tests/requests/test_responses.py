import gzip
import html
import json
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote, quote_plus

import pytest
from support.api import Answer

from minutka.requests.redaction import Redactor

DOCUMENT = {"data": [{"id": 1, "ok": False, "имя": "Анна"}, {"id": 2, "note": None}], "0": "key", "a.b": "", "n": 0}


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("data.0.имя", "Анна"),
        ("data[1].id", 2),
        ("data.-1.id", 2),
        ("data.*.id", [1, 2]),
        ("data.*.имя", "Анна"),
        ("0", "key"),
        ("n", 0),
        ("data.0.ok", False),
        ("$['a.b']", ""),
        ("$.data[?@.id > 1].id", 2),
        ("data.1.note", None),
        ("data.5", None),
    ],
)
async def test_paths(send, api, path, value):
    api.answers["/x"] = DOCUMENT
    outcome = await send({"save": {"v": path}})
    assert outcome.saved == ({} if value is None else {"v": value})
    assert outcome.empty == (value is None)


@pytest.mark.parametrize(("path", "value"), [("a", [[1]]), ("a.*", [[1]]), ("a.0.0", [1])])
async def test_a_list_variable_always_gets_a_list(send, api, path, value):
    api.answers["/x"] = {"a": [[1]]}
    assert (await send({"save": {"v": path}}, variables={"v": {"type": "list"}})).saved == {"v": value}


async def test_show_keeps_the_shape(send, api):
    api.answers["/x"] = DOCUMENT
    assert (
        await send({"show": ["n", "data.*.id", "data.0.имя"]})
    ).shown == '{"data":[{"id":1,"имя":"Анна"},{"id":2}],"n":0}'


@pytest.mark.parametrize("body", ["{}", "[]", "0", '""', "null", "plain text"])
async def test_a_small_body_is_passed_on(send, api, body):
    api.answers["/x"] = Answer(body.encode(), headers={"Content-Type": "text/html"})
    outcome = await send({})
    assert (outcome.ok, outcome.shown) == (True, body)


@pytest.mark.parametrize(
    ("encoding", "content_type"),
    [("cp1251", "text/plain; charset=windows-1251"), ("utf-8-sig", "application/hal+json")],
)
async def test_the_declared_charset_is_used(send, api, encoding, content_type):
    api.answers["/x"] = Answer('{"a": "Иван"}'.encode(encoding), headers={"Content-Type": content_type})
    assert (await send({"save": {"v": "a"}})).saved == {"v": "Иван"}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer('{"a": "Иван"}'.encode("cp1251")), "charset"),
        (Answer(b"[" * 500 + b"]" * 500), "nested"),
        (Answer(b"[" * 200_000), "nested"),
        (Answer(b"x" * 10_000_001), "10 MB"),
        (Answer(gzip.compress(b"0" * 50_000_000, 1), headers={"Content-Encoding": "gzip"}), "10 MB"),
    ],
)
async def test_an_unreadable_body_is_refused_with_its_cause(send, api, answer, cause):
    api.answers["/x"] = answer
    outcome = await send({})
    assert (outcome.ok, len(api.received)) == (False, 1)
    assert cause in outcome.error


async def test_half_an_emoji_does_not_hide_the_answer(send, api):
    api.answers["/x"] = {"texts": ["cut \ud83d", "\udc4d whole 👍", "C:\\ud83d"]}
    assert (await send({"save": {"v": "texts"}})).saved == {"v": ["cut \ufffd", "\ufffd whole 👍", "C:\\ud83d"]}


async def test_a_long_body_is_cut_and_says_so(send, api):
    api.answers["/x"] = {"rows": ["строка"] * 50_000, "last": 1}
    outcome = await send({"save": {"v": "last"}})
    assert len(outcome.shown) < 8100
    assert "cut" in outcome.shown
    assert outcome.saved == {"v": 1}


async def test_an_error_body_is_saved_only_for_a_listed_status_and_show_limits_it(send, api):
    api.answers["/x"] = Answer({"why": "taken", "trace": "internal"}, 409)
    request = {"save": {"v": "why"}, "show": "why"}
    unlisted, listed = await send(request), await send(request | {"failed_phrase": {"409": "No: {v}"}})
    assert (unlisted.ok, unlisted.saved, unlisted.shown) == (False, {}, '{"why":"taken"}')
    assert listed.saved == {"v": "taken"}


async def test_an_echoed_secret_is_hidden_in_every_form(send, api, settings):
    token = settings.secrets["TOKEN"]
    api.answers["/x"] = lambda got: {
        "target": got.target,
        "header": got.headers["X"],
        "inner": json.dumps({"t": token}),
    }
    outcome = await send({"params": {"k": "{secret.TOKEN}"}, "headers": {"X": "{secret.TOKEN}"}, "save": {"v": "$"}})
    assert api.received[0].query == [("k", token)]
    assert outcome.shown.count("[secret]") == 3
    assert "zqxj" not in repr(outcome)


@pytest.mark.parametrize(
    "echo",
    [
        quote_plus,
        html.escape,
        str.upper,
        lambda secret: quote(secret, "/=&").lower(),
        lambda secret: quote(quote_plus(secret)),
        lambda secret: json.dumps(json.dumps(secret).replace("/", "\\/"))[3:-3],
        lambda secret: json.dumps(secret).replace("&", "\\u0026").replace("+", "\\u002B")[1:-1],
        lambda secret: secret.replace("/", "&#x2F;").replace('"', "&#034;"),
        lambda secret: secret.encode().decode("latin-1"),
    ],
)
def test_a_secret_is_hidden_however_its_signs_are_escaped(echo):
    secret = '/zq+Xj= "я&\\9👍'
    assert Redactor([secret]).value([{"k": f"<{echo(secret)}>", "n": 1.5}]) == [{"k": "<[secret]>", "n": 1.5}]


@pytest.mark.parametrize("encode", [b64encode, urlsafe_b64encode])
@pytest.mark.parametrize("user", ["", "a:", "ab:", "abc:"])
def test_a_secret_is_hidden_inside_longer_base64(encode, user):
    hidden = Redactor(["zq?>?xj-9c71~~~a"]).text(encode(f"{user}zq?>?xj-9c71~~~a".encode()).decode())
    assert len(hidden.replace("[secret]", "")) <= 12


def test_a_token_is_hidden_without_its_scheme():
    assert (
        Redactor(["Bearer zqxj9c71"]).text("Bearer token zqxj9c71 has expired") == "Bearer token [secret] has expired"
    )


async def test_a_secret_stays_out_of_an_error(send, api, settings):
    api.answers["/x"] = Answer(
        status=302, headers={"Location": f"http://127.0.0.1:1/?k={quote(settings.secrets['TOKEN'])}"}
    )
    outcome = await send({"params": {"k": "{secret.TOKEN}"}})
    assert "another origin" in outcome.error
    assert "zqxj" not in outcome.error
