"""One server under load, with a model and an API that answer at once: `python -m benchmarks.server [--postgres]`."""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from collections import deque
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks.core import median_ms
from benchmarks.seeding import seed_history
from benchmarks.server_process import Server, server_process
from benchmarks.stand_ins import CALLER_LINES, stand_ins
from minutka import Settings, examples
from minutka.server.settings import ServerSettings

OPEN, TURNS_A_SECOND, SECONDS, STORED = 1000, 200, 20, 100_000


async def open_conversation(server: Server) -> str:
    return str((await server.ask("POST", "/api/conversations", json={"agent": "order-status"}))["id"])


async def say(server: Server, id: str, line: str) -> float:
    started = time.perf_counter()
    answer = await server.ask("POST", f"/api/conversations/{id}/messages", json={"text": line})
    assert answer["text"] and not any(event.get("error") for event in answer["events"]), answer
    return time.perf_counter() - started


async def steady_load(server: Server, port: int, mode: str) -> None:
    """Turns arrive at random moments, whether or not the earlier ones have been answered."""
    await server.ask("POST", "/api/agents", data=f"mode: {mode}\n{examples.source('order-status', port)}")
    ids = [await open_conversation(server) for _ in range(OPEN)]
    # Calls are at different stages, as real ones are, and each has a second or more between its turns.
    due_order = sorted((place + stage * OPEN // 4, stage, id) for place, id in enumerate(ids) for stage in range(4))
    waiting, turns = deque((id, CALLER_LINES[stage]) for _, stage, id in due_order), []
    draw, due, cpu = random.Random(1), time.perf_counter(), server.cpu_seconds()
    for _ in range(TURNS_A_SECOND * SECONDS):
        due += draw.expovariate(TURNS_A_SECOND)
        await asyncio.sleep(due - time.perf_counter())
        turns.append(asyncio.create_task(say(server, *waiting.popleft())))
    cuts = statistics.quantiles(await asyncio.gather(*turns), n=100)
    cpu = (server.cpu_seconds() - cpu) / len(turns)
    print(
        f"{mode} mode, {OPEN} open, {TURNS_A_SECOND} turns/s: median {cuts[49] * 1000:.1f} ms, "
        f"95th percentile {cuts[94] * 1000:.1f} ms, CPU {cpu * 1000:.1f} ms a turn, {server.megabytes():.0f} MB"
    )


async def flat_out(servers: list[Server]) -> None:
    turns, until = 0, time.perf_counter() + 10

    async def caller() -> None:
        nonlocal turns
        while time.perf_counter() < until:
            id = await open_conversation(random.choice(servers))
            for line in CALLER_LINES:
                await say(random.choice(servers), id, line)
            turns += 1 + len(CALLER_LINES)

    await asyncio.gather(*(caller() for _ in range(32)))
    print(f"{len(servers)} replica(s), flat out: {turns / 10:.0f} turns/s")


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


async def main(port: int, data: str, database_url: str) -> None:
    library = Settings(data=Path(data), model_url=f"http://127.0.0.1:{port}/v1", allow_hosts=("127.0.0.1",))
    await seed_history(ServerSettings(library, database_url or None), STORED)
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(server_process(data, port, database_url))
        for mode in ("model", "steps"):
            await steady_load(server, port, mode)
        await history(server)
        await flat_out([server])
        if database_url:
            await flat_out([server, await stack.enter_async_context(server_process(data, port, database_url))])


def run(database_url: str = "") -> None:
    with stand_ins() as port, tempfile.TemporaryDirectory() as data:
        asyncio.run(main(port, data, database_url))


if __name__ == "__main__":
    if "--postgres" in sys.argv:
        from tests.support.postgres import Postgres

        with Postgres(durable=True) as cluster:
            run(cluster.new_database())
    else:
        run()
