"""Seeded calls against two real replicas on PostgreSQL, while everything around them fails.

CI makes a short run. `make faults` makes 10,000 calls, and then shows that each check fails without its protection.
"""

import asyncio
import json
import os
import random
import re
from contextlib import suppress
from pathlib import Path

import aiohttp
import pytest
from faults.callers import Caller
from faults.world import SECRET, World
from support.postgres import free_port
from support.server import Client, ServerProcess, eventually

pytestmark = pytest.mark.postgres
CALLS, SEED = int(os.environ.get("FAULT_CALLS", 200)), int(os.environ.get("FAULT_SEED", 1))
AT_ONCE = 60


async def test_nothing_is_lost_repeated_or_leaked(postgres, tmp_path):
    assert await campaign(postgres, tmp_path, CALLS) == {}


@pytest.mark.skipif("FAULT_CALLS" not in os.environ, reason="part of `make faults`")
@pytest.mark.parametrize("check", ["repeated", "lost", "undelivered", "secret", "mixed", "silent", "leaked"])
async def test_a_check_fails_without_its_protection(postgres, tmp_path, check):
    assert check in await campaign(
        postgres, tmp_path, 150, PYTHONPATH=str(Path(__file__).with_name("sabotage")), SABOTAGE=check
    )


async def campaign(postgres, folder, calls, **extra):
    """The checks that failed, each with a few examples."""
    async with World(SEED) as world, aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        environment = extra | {
            "MINUTKA_DATA": str(folder),
            "MINUTKA_DATABASE_URL": postgres.new_database(),
            "MINUTKA_MODEL_URL": f"{world.url}/v1",
            "MINUTKA_MODEL": "scripted",
            "MINUTKA_SECRET_TOKEN": SECRET,
            "MINUTKA_IDLE_SECONDS": "10",
        }
        async with ServerProcess(**environment) as steady, ServerProcess(port=free_port(), **environment) as victim:
            client = Client(steady.url, session)
            for mode in ("steps", "model"):
                await client.publish(world.agent(mode))
            callers = [Caller(number, session, [steady, victim]) for number in range(calls)]
            before, blows = await resources(client), await call_under_fire(callers, victim, postgres)
            with suppress(TimeoutError):
                await eventually(lambda: all_delivered(world, callers), 30 if extra else 150)
            stored = {caller.id: await client.conversation(caller.id) for caller in callers}
            with suppress(TimeoutError):
                await eventually(lambda: has_settled(client, before), 10 if extra else 40)
            after = await resources(client)
    print(f"{calls} calls, {sum(world.bookings.values())} writes, {blows}, {dict(world.faults)}, {before} -> {after}")
    findings = judge(world, callers, stored, steady.output + victim.output) | {"leaked": growth(before, after)}
    return {check: examples[:3] for check, examples in findings.items() if examples}


async def call_under_fire(callers, victim, postgres):
    waiting, draw, blows = iter(callers), random.Random(SEED), {"kills": 0, "database restarts": 0}

    async def line():
        for caller in waiting:
            await caller.call(SEED)

    calling = asyncio.gather(*(line() for _ in range(AT_ONCE)))
    while not (await asyncio.wait([calling], timeout=draw.uniform(1, 3 + min(blows["kills"], 20))))[0]:
        await victim.kill()
        await victim.start()
        blows["kills"] += 1
        if blows["kills"] % 5 == 1:
            await asyncio.to_thread(postgres.crash)
            await asyncio.to_thread(postgres.start)
            blows["database restarts"] += 1
    await calling
    assert blows["kills"], "the run was too short for a fault"
    return blows


async def all_delivered(world, callers):
    return all(caller.id in world.logged for caller in callers)


def judge(world, callers, stored, logs):
    def is_lost(caller):
        kept = [
            (turn["text"], "".join(e["text"] for e in turn["events"] if e["type"] == "say"))
            for turn in stored[caller.id]["trace"]
        ]
        remaining = iter(kept)
        has_turns = all((line, answer["text"]) in remaining for line, answer in caller.acknowledged)
        gave_order = any(event["type"] == "request" for _, answer in caller.acknowledged for event in answer["events"])
        return not has_turns or (gave_order and stored[caller.id]["results"] != {"order": caller.order})

    seen = {caller.id: json.dumps([caller.acknowledged, stored[caller.id]]) for caller in callers}
    answers = [answer for caller in callers for _, answer in caller.acknowledged]
    return {
        "repeated": [id for id, count in world.bookings.items() if count > 1],
        "lost": [stored[caller.id] for caller in callers if is_lost(caller)],
        "undelivered": [stored[caller.id] for caller in callers if len(world.logged.get(caller.id, ())) != 1],
        "secret": [text for text in (logs, *world.leaks, *seen.values()) if SECRET in text],
        "mixed": [c.id for c in callers if set(re.findall(r"(?<![\w.])9\d{5}\b", seen[c.id])) - {c.order}]
        + world.leaks,
        "silent": [answer for answer in answers if not answer["text"].replace("One moment.", "").strip()],
        "crashed": [line for line in logs.splitlines() if "a task failed" in line or "Exception in ASGI" in line],
    }


async def resources(client):
    text = (await client("GET", "/metrics")).body.decode()
    names = {"tasks": "minutka_tasks", "sockets": "process_open_fds", "memory": "process_resident_memory_bytes"}
    return {name: float(re.search(rf"^{metric} (.*)", text, re.MULTILINE)[1]) for name, metric in names.items()}


def growth(before, after):
    """Pools fill up once: for each line a connection to the client, the API and the model; a few to the database."""
    allowed = {"tasks": 10, "sockets": 3 * AT_ONCE + 30, "memory": 60e6}
    return [(name, before[name], after[name]) for name in allowed if after[name] - before[name] > allowed[name]]


async def has_settled(client, before):
    return not growth(before, await resources(client))
