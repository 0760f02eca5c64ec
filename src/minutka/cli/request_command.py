"""`minutka request`: send one request, with no model."""

import asyncio
import sys
from argparse import Namespace

from minutka.agent.loading import load_agent
from minutka.cli.terminal import printable
from minutka.cli.values import starting_values
from minutka.dialog.runtime import Runtime
from minutka.exact_json import dumps


def run(arguments: Namespace) -> int:
    return asyncio.run(_send(arguments))


async def _send(arguments: Namespace) -> int:
    agent = load_agent(arguments.file)
    async with Runtime() as runtime:
        outcome = await runtime.send(agent, arguments.name, starting_values(agent, arguments.var))
    if outcome.status:
        print(f"HTTP {outcome.status} in {outcome.seconds * 1000:.0f} ms, {outcome.size} bytes")
    for name, value in outcome.saved.items():
        print(printable(f"saved {name} = {dumps(value)}"))
    if outcome.ok and (
        unmatched := [name for name in agent.requests[arguments.name].save if name not in outcome.saved]
    ):
        print(f"nothing matched for {', '.join(unmatched)}")
    if outcome.shown:
        print(printable(f"the model sees: {outcome.shown}"))
    if outcome.error:
        doubt = "; it is unknown whether it took effect" if outcome.unknown else ""
        print(printable(f"{arguments.name}: {outcome.error}{doubt}"), file=sys.stderr)
    return 0 if outcome.ok else 1
