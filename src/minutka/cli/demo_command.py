"""`minutka demo`: an example agent, its API and the local model."""

import asyncio
from argparse import Namespace

from minutka import examples
from minutka.agent.loading import parse_agent
from minutka.cli.chat_command import chat
from minutka.errors import SettingsError
from minutka.examples.serving import example_apis


def run(arguments: Namespace) -> int:
    if arguments.show:
        print(examples.source(arguments.example), end="")
        return 0
    return asyncio.run(_serve_apis() if arguments.api else _talk(arguments.example))


async def _talk(name: str) -> int:
    async with example_apis() as port:
        agent = parse_agent(examples.source(name, port), name)
        return await chat(agent, examples.STARTING_VARIABLES.get(name, {}), examples.HINTS[name])


async def _serve_apis() -> int:
    try:
        async with example_apis(examples.DEFAULT_PORT) as port:
            print(f"The example APIs are at http://127.0.0.1:{port}. Ctrl-C stops them.", flush=True)
            return await asyncio.Event().wait()
    except OSError as error:
        raise SettingsError(f"can't serve the example APIs: {error.strerror}") from None
