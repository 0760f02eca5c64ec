import asyncio
import socket
from dataclasses import replace

import pytest
from support.api import Answer, never
from support.loop_time import skip

from minutka import Runtime
from minutka.requests.guard import AddressGuard


async def test_a_read_is_retried_in_one_layer(send, api):
    api.answers["/x"] = (Answer(status=503), Answer(drop=True), {"a": 1})
    assert (await send({})).ok
    api.answers["/x"] = Answer(status=503)
    assert (await send({})).status == 503
    assert len(api.received) == 6


async def test_retries_share_one_deadline(send, api):
    gate = asyncio.Event()
    api.answers["/x"] = (Answer(status=503, gate=gate), never())
    sending = asyncio.create_task(send({"timeout": 300}))
    await api.has_received(1)
    skip(150)
    gate.set()
    await api.has_received(2)
    skip(150)
    outcome = await asyncio.wait_for(sending, 20)
    assert (outcome.failure, outcome.unknown, len(api.received)) == ("timeout", False, 2)


@pytest.mark.parametrize("request_keys", [{"method": "PUT"}, {"method": "DELETE"}, {"read_only": False}])
async def test_a_write_on_a_dropped_connection_is_unknown_and_not_resent(send, api, request_keys):
    api.answers["/x"] = ({}, Answer(drop=True))
    await send({})
    outcome = await send(request_keys)
    assert (outcome.ok, outcome.unknown, len(api.received)) == (False, True, 2)


async def test_a_write_to_a_dead_api_is_known_not_to_have_happened(send):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        outcome = await send({"method": "POST", "url": f"http://127.0.0.1:{bound.getsockname()[1]}/x"})
    assert (outcome.failure, outcome.unknown) == ("not_sent", False)
    assert "can't connect" in outcome.error


@pytest.mark.parametrize(
    ("method", "status", "arrives"),
    [("GET", 302, ["GET"]), ("POST", 307, ["POST"]), ("POST", 302, []), ("PUT", 301, [])],
)
async def test_redirects(send, api, method, status, arrives):
    api.answers["/x"] = Answer(status=status, headers={"Location": "/y"})
    outcome = await send({"method": method})
    assert [request.method for request in api.to("/y")] == arrives
    assert outcome.ok if arrives else f"{api.url}/y" in outcome.error


async def test_a_redirect_loop_ends(send, api):
    api.answers["/x"] = Answer(status=302, headers={"Location": "/x"})
    assert "redirects" in (await send({})).error


async def test_connections_are_pooled_and_cookies_are_not_kept(send, api):
    api.answers["/x"] = Answer({}, headers={"Set-Cookie": "session=1"})
    for _ in range(2):
        await send({"url": f"http://localhost:{api.port}/x"})
    first, second = api.received
    assert first.connection == second.connection
    assert "Cookie" not in second.headers


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_closed_runtime_reaches_loopback_only_by_the_allow_list(settings, load, api, host):
    agent = load({"name": "t", "instruction": "R", "requests": {"R": {"url": f"http://{host}:{api.port}/x"}}})
    async with Runtime(replace(settings, allow_private=False)) as runtime:
        assert "MINUTKA_ALLOW_HOSTS" in (await runtime.send(agent, "R")).error
    assert not api.received
    async with Runtime(replace(settings, allow_private=False, allow_hosts=(host,))) as runtime:
        assert (await runtime.send(agent, "R")).ok


@pytest.mark.parametrize(
    ("address", "listed", "allowed"),
    [
        ("93.184.216.34", [], True),
        ("10.1.2.3", [], False),
        ("100.64.0.1", [], False),
        ("0.0.0.0", [], False),
        ("::ffff:192.168.1.5", [], False),
        ("64:ff9b::a01:203", [], False),
        ("10.1.2.3", ["10.0.0.0/8"], True),
        ("10.1.2.3", ["*.lan"], True),
        ("10.1.2.3", ["crm.lan:8080"], True),
        ("10.1.2.3", ["crm.lan:9"], False),
        ("fd00::1", ["fd00::/8"], True),
        ("127.1", ["*"], False),
    ],
)
def test_addresses_are_classified(address, listed, allowed):
    assert (AddressGuard(False, listed).refusal("crm.lan", address, 8080) is None) == allowed


@pytest.mark.parametrize("address", ["169.254.169.254", "fe80::1", "::ffff:169.254.0.1", "fd00:ec2::254"])
def test_link_local_addresses_are_always_refused(address):
    assert "always refused" in AddressGuard(True, ["*", address]).refusal(address, address, 80)
