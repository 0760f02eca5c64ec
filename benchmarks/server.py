"""The server under load, with a model and an API that answer at once: `python -m benchmarks.server [--postgres]`.

`--replicas` measures only how throughput grows from one replica to two.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from collections import deque
from functools import partial
from multiprocessing import active_children
from pathlib import Path

from benchmarks.core import median_ms
from benchmarks.processes import cpu_seconds, family_of, held_to
from benchmarks.seeding import seed_history
from benchmarks.server_process import Server, server_process
from benchmarks.stand_ins import CALLER_LINES, stand_ins
from minutka import Settings, examples
from minutka.server.settings import ServerSettings
from tests.support.postgres import Postgres

OPEN, SECONDS, STORED = 1000, 20, 100_000
SHARE = 0.4


async def publish(server: Server, port: int, mode: str) -> None:
    await server.ask("POST", "/api/agents", data=f"mode: {mode}\n{examples.source('order-status', port)}")


async def open_conversation(server: Server) -> str:
    return str((await server.ask("POST", "/api/conversations", json={"agent": "order-status"}))["id"])


async def say(server: Server, id: str, line: str) -> float:
    started = time.perf_counter()
    answer = await server.ask("POST", f"/api/conversations/{id}/messages", json={"text": line})
    assert answer["text"] and not any(event.get("error") for event in answer["events"]), answer
    return time.perf_counter() - started


async def steady_load(server: Server, port: int, mode: str, rate: int) -> None:
    """Turns arrive at random moments, whether or not the earlier ones have been answered."""
    await publish(server, port, mode)
    ids = [await open_conversation(server) for _ in range(OPEN)]
    # Calls are at different stages, as real ones are, and each has a second or more between its turns.
    due_order = sorted((place + stage * OPEN // 4, stage, id) for place, id in enumerate(ids) for stage in range(4))
    waiting, turns = deque((id, CALLER_LINES[stage]) for _, stage, id in due_order), []
    draw, due, cpu = random.Random(1), time.perf_counter(), server.cpu_seconds()
    for _ in range(min(rate * SECONDS, len(waiting))):
        due += draw.expovariate(rate)
        await asyncio.sleep(due - time.perf_counter())
        turns.append(asyncio.create_task(say(server, *waiting.popleft())))
    cuts = statistics.quantiles(await asyncio.gather(*turns), n=100)
    cpu = (server.cpu_seconds() - cpu) / len(turns)
    print(
        f"{mode} mode, {OPEN} open, {rate} turns/s: median {cuts[49] * 1000:.1f} ms, "
        f"95th percentile {cuts[94] * 1000:.1f} ms, CPU {cpu * 1000:.1f} ms a turn, {server.megabytes():.0f} MB"
    )


async def flat_out(title: str, servers: list[Server], database: int | None, seconds: float = SECONDS) -> float:
    """Each turn goes to any replica, as it would behind a balancer. Returns turns a second."""
    parts = {
        "replicas": lambda: sum(server.cpu_seconds() for server in servers),
        "database": lambda: sum(map(cpu_seconds, family_of(database))) if database else 0,
        "load and stand-ins": lambda: time.process_time() + sum(cpu_seconds(one.pid) for one in active_children()),
    }
    before, started, turns = {name: used() for name, used in parts.items()}, time.perf_counter(), 0

    async def caller() -> None:
        nonlocal turns
        while time.perf_counter() < started + seconds:
            id = await open_conversation(random.choice(servers))
            for line in CALLER_LINES:
                await say(random.choice(servers), id, line)
            turns += 1 + len(CALLER_LINES)

    await asyncio.gather(*(caller() for _ in range(32 * len(servers))))
    rate = turns / (time.perf_counter() - started)
    spent = {name: (used() - before[name]) / turns for name, used in parts.items()}
    costs = ", ".join(f"{name} {cost * 1000:.2f} ms" for name, cost in spent.items() if cost)
    print(f"{title}: {rate:.0f} turns/s on {sum(spent.values()) * rate:.1f} cores; CPU a turn: {costs}")
    return rate


async def growth(servers: list[Server], database: int) -> None:
    """One replica, the database and the load can fill a small machine, so each replica is held to a share of it."""
    await flat_out("warming up", servers, database, seconds=3)
    rates = []
    for count in (1, 2):
        with held_to(SHARE, [server.pid for server in servers[:count]]):
            title = f"{count} replica(s), each held to {SHARE:.0%} of a core"
            rates.append(await flat_out(title, servers[:count], database))
    print(f"two replicas serve {rates[1] / rates[0]:.2f} times as many turns as one")


async def history(server: Server) -> None:
    for query in ("conversations", "conversations?end_reason=timeout", "conversations?search=nowhere", "totals"):
        print(
            f"{STORED} stored, /api/{query}: {await median_ms(partial(server.ask, 'GET', f'/api/{query}'), 5):.0f} ms"
        )
    for kind in ("csv", "jsonl"):
        before, peak, size, started = server.megabytes(), 0.0, 0, time.perf_counter()
        async with server.session.get(f"{server.url}/api/export?format={kind}", raise_for_status=True) as response:
            async for chunk in response.content.iter_chunked(1 << 20):
                size, peak = size + len(chunk), max(peak, server.megabytes())
        seconds = time.perf_counter() - started
        print(f"export as {kind}: {size / 1e6:.0f} MB in {seconds:.1f} s, memory grew by {peak - before:.0f} MB")
    started = time.perf_counter()
    await server.ask("POST", "/api/callers/erase", json={"contact": "+1 202 555 0199"})
    print(f"looking for one caller to erase: {time.perf_counter() - started:.1f} s")


async def one_server(port: int, data: str, database_url: str = "", database: int | None = None, *, rate: int) -> None:
    library = Settings(data=Path(data), model_url=f"http://127.0.0.1:{port}/v1", allow_hosts=("127.0.0.1",))
    await seed_history(ServerSettings(library, database_url or None), STORED)
    async with server_process(data, port, database_url) as server:
        for mode in ("model", "steps"):
            await steady_load(server, port, mode, rate)
        await history(server)
        await flat_out("flat out", [server], database)


async def two_replicas(port: int, data: str, database_url: str, database: int) -> None:
    async with server_process(data, port, database_url) as one, server_process(data, port, database_url) as other:
        await publish(one, port, "steps")
        await growth([one, other], database)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--replicas", action="store_true")
    parser.add_argument("--rate", type=int, default=200, help="turns a second under steady load")
    asked = parser.parse_args()
    with stand_ins() as port, tempfile.TemporaryDirectory() as data:
        if not (asked.postgres or asked.replicas):
            return asyncio.run(one_server(port, data, rate=asked.rate))
        with Postgres(durable=True) as cluster:
            measure = two_replicas if asked.replicas else partial(one_server, rate=asked.rate)
            asyncio.run(measure(port, data, cluster.new_database(), cluster.pid))


if __name__ == "__main__":
    main()
