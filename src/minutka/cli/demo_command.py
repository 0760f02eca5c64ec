"""`minutka demo`: the example agents and their API, in the console or in the terminal."""

import asyncio
import sys
from argparse import Namespace
from array import array
from contextlib import suppress
from importlib.util import find_spec
from select import select

from minutka import examples
from minutka.agent.loading import parse_agent
from minutka.cli.chat_command import chat
from minutka.errors import SettingsError
from minutka.examples.serving import example_apis

_WAIT_FOR_LINES = 2


def run(arguments: Namespace) -> int:
    if arguments.show:
        print(examples.source(arguments.example), end="")
        return 0
    if arguments.api:
        return asyncio.run(_serve_apis())
    if arguments.terminal or _has_piped_lines() or not all(map(find_spec, ("fastapi", "sqlalchemy", "dbos"))):
        return asyncio.run(_talk(arguments.example))
    from minutka.console.demo import run_demo  # it needs the extra `server`

    run_demo(arguments.example)
    return 0


def _has_piped_lines() -> bool:
    """Looks without reading. An empty or silent input, as under a service manager, has none."""
    if sys.stdin is None or sys.stdin.isatty():
        return False
    if sys.platform == "win32":
        return True
    import fcntl
    import termios

    waiting = array("i", [0])
    with suppress(OSError):  # /dev/null
        select([sys.stdin], [], [], _WAIT_FOR_LINES)
        fcntl.ioctl(sys.stdin, termios.FIONREAD, waiting)
    return waiting[0] > 0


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
