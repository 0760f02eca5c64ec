"""`minutka serve`: the API and the console."""

import socket
from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from minutka.agent.loading import load_agent
from minutka.console.app import console_on
from minutka.errors import UsageError
from minutka.server.app import create_app
from minutka.server.logs import configure_logs
from minutka.server.service import Service
from minutka.server.serving import address_of, listen, run_loop, serve
from minutka.server.settings import ServerSettings


def run(arguments: Namespace) -> int:
    files = {path: _checked_text(path) for path in arguments.files}
    settings = ServerSettings.from_environment()
    configure_logs()
    with listen(arguments.host, arguments.port) as listener:
        run_loop(_serve(settings, listener, files))
    return 0


def _checked_text(path: str) -> str:
    load_agent(path)
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path}: save the file with the UTF-8 encoding") from None


async def _serve(settings: ServerSettings, listener: socket.socket, files: Mapping[str, str]) -> None:
    async with Service(settings).running() as service:
        for path, text in files.items():
            await service.agents.install(text, path)
        for agent in await service.agents.every():
            if agent.published:
                service.warm_up(agent.name)
        app, address = create_app(service), address_of(listener)
        async with console_on(app):
            print(f"Minutka is at {address}", flush=True)
            if not await service.access.has_owner():
                token = await service.access.setup_token()
                print(f"Set the owner's password: {address}/setup?token={token}", flush=True)
            await serve(app, listener)
