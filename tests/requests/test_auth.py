import asyncio
import json
import ssl
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
import trustme
from aiohttp import web
from support.api import Answer
from support.oauth import Issuer

from minutka import AgentError, Runtime, load_agent, parse_agent

OAUTH = {"type": "oauth2", "token_url": "API/token", "client_id": "shop", "client_secret": "{secret.KEY}"}
REFRESHING = OAUTH | {"refresh_token": "{secret.FIRST}"}


def agent_with(auth, url="API/x?a=1"):
    requests = {"READ": {"url": url, "auth": "shop"}, "WRITE": {"url": url, "auth": "shop", "method": "POST"}}
    requests["QUICK"] = requests["READ"] | {"timeout": 0.05}
    return {"name": "t", "instruction": "READ WRITE QUICK", "auth": {"shop": auth}, "requests": requests}


@pytest.fixture
def settings(settings):
    return replace(settings, secrets={"KEY": "ключ 1&2", "FIRST": "refresh-0"})


@pytest.fixture
def issuer(api):
    return Issuer(api)


@pytest.mark.parametrize(
    ("auth", "header", "value", "target"),
    [
        ({"type": "bearer", "token": "{secret.FIRST}"}, "Authorization", "Bearer refresh-0", "/x?a=1"),
        (
            {"type": "basic", "user": "я", "password": "{secret.FIRST}"},
            "Authorization",
            "Basic 0Y86cmVmcmVzaC0w",
            "/x?a=1",
        ),
        ({"type": "header", "name": "X-Key", "value": "K {secret.FIRST}"}, "X-Key", "K refresh-0", "/x?a=1"),
        (
            {"type": "query", "name": "k", "value": "{secret.KEY}"},
            "X-Key",
            None,
            "/x?a=1&k=%D0%BA%D0%BB%D1%8E%D1%87%201%262",
        ),
    ],
)
async def test_a_credential_is_sent_and_its_echo_hidden(auth, header, value, target, runtime, load, api):
    api.answers["/x"] = lambda request: {"echo": request.headers.get(header) or request.target}
    outcome = await runtime.send(load(agent_with(auth)), "READ")
    assert (api.received[0].headers.get(header), api.received[0].target) == (value, target)
    assert outcome.shown.endswith('[secret]"}')


@pytest.mark.parametrize(
    ("auth", "mistake"),
    [
        ({"type": "bearer"}, "“token” is required"),
        ({"token": "{secret.A}"}, "goes with “type: bearer”"),
        ({"type": "bearer", "tokn": "x"}, "Did you mean “token”"),
        ({"type": "bearer", "token": "{call.id}"}, "only secrets"),
        (OAUTH | {"token_url": "ftp://a"}, "must start with http"),
    ],
)
def test_mistakes(auth, mistake, load):
    with pytest.raises(AgentError, match=mistake):
        load(agent_with(auth))


async def test_an_unset_secret_is_named(runtime, load, api):
    outcome = await runtime.send(load(agent_with({"type": "bearer", "token": "{secret.NONE}"})), "READ")
    assert ("MINUTKA_SECRET_NONE" in outcome.error, api.received) == (True, [])


@pytest.mark.parametrize("send_as", ["basic", "form", "json"])
async def test_client_credentials(send_as, runtime, load, api):
    api.answers["/token"] = {"access_token": "granted", "expires_in": "3600"}
    agent = load(agent_with(OAUTH | {"scope": "a b", "send_as": send_as, "token_params": {"audience": "x"}}))
    await asyncio.gather(*(runtime.send(agent, "READ") for _ in range(10)))
    (asked,) = api.to("/token")
    fields = asked.json if send_as == "json" else dict(parse_qsl(asked.body.decode()))
    client = {} if send_as == "basic" else {"client_id": "shop", "client_secret": "ключ 1&2"}
    assert fields == {"grant_type": "client_credentials", "scope": "a b", "audience": "x"} | client
    assert ("Authorization" in asked.headers) == (send_as == "basic")
    assert [request.headers["Authorization"] for request in api.to("/x")] == ["Bearer granted"] * 10


async def test_runtimes_that_share_a_folder_refresh_once_and_keep_the_rotated_token(settings, load, issuer):
    agent = load(agent_with(REFRESHING))
    for serial in (1, 2, 3):
        async with Runtime(settings) as one, Runtime(settings) as other:
            outcomes = await asyncio.gather(*(each.send(agent, "READ") for each in (one, other) * 5))
        assert {outcome.shown for outcome in outcomes} == {'{"echo":"Bearer [secret]"}'}
        assert (issuer.serial, issuer.refused) == (serial, 0)
        issuer.revoke()
    assert {file.stat().st_mode & 0o077 for file in (settings.data / "tokens").iterdir()} == {0}


async def test_a_token_is_renewed_before_it_expires(runtime, load, issuer, api):
    issuer.life = 0
    for _ in range(2):
        assert (await runtime.send(load(agent_with(REFRESHING)), "WRITE")).ok
    assert (issuer.serial, len(api.to("/x"))) == (2, 2)


async def test_a_write_that_meets_401_is_not_sent_again(runtime, load, issuer, api):
    agent = load(agent_with(REFRESHING))
    await runtime.send(agent, "READ")
    issuer.revoke()
    assert ((await runtime.send(agent, "WRITE")).status, len(api.to("/x"))) == (401, 2)
    assert (await runtime.send(agent, "WRITE")).ok


async def test_a_refresh_outlives_the_request_that_gave_up_on_it(settings, load, issuer, api):
    agent, issuer.gate = load(agent_with(REFRESHING)), asyncio.Event()
    async with Runtime(settings) as runtime:
        assert (await runtime.send(agent, "QUICK")).failure == "timeout"
        await api.has_received(1)
        issuer.gate.set()
    async with Runtime(settings) as runtime:
        assert (await runtime.send(agent, "READ")).ok
    assert (issuer.serial, issuer.refused) == (1, 0)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer({"error": "invalid_grant", "hint": "refresh-0"}, 400), "HTTP 400 invalid_grant"),
        (Answer({"token": "refresh-0"}), "no access_token"),
        (Answer(drop=True), "broke off"),
    ],
)
async def test_with_no_token_a_write_is_known_not_to_be_sent(answer, cause, runtime, load, api):
    api.answers["/token"] = answer
    outcome = await runtime.send(load(agent_with(REFRESHING)), "WRITE")
    assert (outcome.failure, outcome.unknown, len(api.received)) == ("not_sent", False, 1)
    assert cause in outcome.error
    assert "refresh-0" not in outcome.error


async def test_the_token_url_passes_the_address_guard(settings, load, api):
    async with Runtime(replace(settings, allow_private=False)) as runtime:
        outcome = await runtime.send(load(agent_with(OAUTH)), "READ")
    assert ("token_url" in outcome.error, "MINUTKA_ALLOW_HOSTS" in outcome.error, api.received) == (True, True, [])


async def test_a_private_authority(runtime, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    runner = web.ServerRunner(web.Server(lambda _: asyncio.sleep(0, web.Response(text="ok"))))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()

    def text(bundle):
        return json.dumps(agent_with({"ca_bundle": bundle}, f"https://127.0.0.1:{runner.addresses[0][1]}/"))

    (tmp_path / "agent.json").write_text(text("ca.pem"))
    try:
        assert (await runtime.send(parse_agent(text(authority.cert_pem.bytes().decode())), "READ")).ok
        assert (await runtime.send(load_agent(tmp_path / "agent.json"), "READ")).ok
        # The connection that those left open is not reused by a request that doesn't trust it.
        assert "is not trusted" in (await runtime.send(parse_agent(text("")), "READ")).error
        assert "not a file" in (await runtime.send(parse_agent(text(str(tmp_path / "ca.pem"))), "READ")).error
    finally:
        await runner.cleanup()


async def test_values_stay_data_in_a_form_and_in_xml(send, api):
    values = {"v": "a&b=<c>\r\n'", "many": [1, 2]}
    await send({"method": "POST", "form": {"v": "{v}", "n[]": "{many}"}}, values)
    await send({"method": "POST", "text_body": "<a b='{v}'/>"}, values)
    assert parse_qsl(api.received[0].body.decode()) == [("v", values["v"]), ("n[]", "1"), ("n[]", "2")]
    assert api.received[1].body == b"<a b='a&amp;b=&lt;c&gt;\r\n&#x27;'/>"
