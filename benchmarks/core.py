"""What the library and the commands cost, with a model and an API that answer at once."""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from benchmarks.stand_ins import CALLER_LINES, stand_ins
from minutka import Agent, Runtime, Settings, examples, parse_agent


async def median_ms(work: Callable[[], Awaitable[object]], runs: int) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        await work()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def agent_with(requests: int, port: int, mode: str = "steps") -> str:
    numbers = range(requests)
    steps = "".join(f"  {n + 1}. Get the code of item {n} and look it up with R{n}.\n" for n in numbers)
    variables = "".join(f"  v{n}: {{description: Code of item {n}, default: '1'}}\n" for n in numbers)
    declared = "".join(
        f"  R{n}:\n    prompt: Look up the item.\n    url: http://127.0.0.1:{port}/shop/{n}/{{v{n}}}\n"
        f"    headers: {{Accept: application/json}}\n    save: {{s{n}: data.0.status}}\n    show: [data.0.status]\n"
        for n in numbers
    )
    return f"name: big\nmode: {mode}\ngreeting: Hi\ninstruction: |\n{steps}variables:\n{variables}requests:\n{declared}"


async def hold_call(runtime: Runtime, agent: Agent, lines: tuple[str, ...]) -> list[float]:
    call, turns = runtime.conversation(agent), []
    async for _ in call.start():
        pass
    for line in lines:
        started = time.perf_counter()
        async for event in call.reply(line):
            assert not getattr(event, "error", None), event
        turns.append(time.perf_counter() - started)
    async for _ in call.finish():
        pass
    return turns


async def turns(runtime: Runtime, port: int) -> None:
    for mode in ("steps", "model"):
        agent = parse_agent(f"mode: {mode}\n{examples.source('order-status', port)}")
        await hold_call(runtime, agent, CALLER_LINES)
        calls, cpu = 300, time.process_time()
        timed = [await hold_call(runtime, agent, CALLER_LINES) for _ in range(calls)]
        cpu = (time.process_time() - cpu) / calls * 1000
        slowest = statistics.median(map(max, timed)) * 1000
        print(f"{mode} mode: slowest turn of a call {slowest:.2f} ms, CPU for the four-turn call {cpu:.2f} ms")


async def large_responses(runtime: Runtime, port: int) -> None:
    for label, keys in (("dotted paths", "save: {n: data.*.name}, show: data.*.id"), ("JSONPath", "save: {n: $..id}")):
        figures = []
        for size in (500_000, 5_000_000):
            request = f"{{url: 'http://127.0.0.1:{port}/rows/{size}', {keys}}}"
            agent = parse_agent(f"name: t\ninstruction: R\nrequests: {{R: {request}}}")
            assert (await runtime.send(agent, "R")).saved
            figures.append(await median_ms(partial(runtime.send, agent, "R"), 9))
        print(f"response, {label}: 0.5 MB {figures[0]:.0f} ms, 5 MB {figures[1]:.0f} ms")


async def large_agents(runtime: Runtime, port: int) -> None:
    for requests in (20, 200):
        source = agent_with(requests, port, "model")
        agent = parse_agent(source)
        load = await median_ms(partial(asyncio.to_thread, parse_agent, source), 9)
        call = await median_ms(partial(hold_call, runtime, agent, ("Hi",)), 21)
        print(f"{requests} requests: load {load:.1f} ms, a one-turn call {call:.1f} ms")


async def check_command(port: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "agent.yaml")
        for label, source in (("the clinic", examples.source("clinic")), ("200 requests", agent_with(200, port))):
            await asyncio.to_thread(path.write_text, source)
            command = [sys.executable, "-m", "minutka", "check", str(path)]
            run = partial(asyncio.to_thread, subprocess.check_output, command)
            print(f"minutka check, {label}: {await median_ms(run, 9):.0f} ms")


async def main(port: int) -> None:
    async with Runtime(Settings(model_url=f"http://127.0.0.1:{port}/v1", model="scripted")) as runtime:
        await turns(runtime, port)
        await large_responses(runtime, port)
        await large_agents(runtime, port)
    await check_command(port)


if __name__ == "__main__":
    with stand_ins() as stand_in_port:
        asyncio.run(main(stand_in_port))
