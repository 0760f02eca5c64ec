"""The console with the example agents, on loopback and in a folder that is deleted afterwards."""

import os
import socket
import sys
import threading
import webbrowser
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from minutka import examples
from minutka.console.app import console_on
from minutka.server.app import create_app
from minutka.server.service import Service
from minutka.server.serving import address_of, listen, run_loop, serve
from minutka.server.settings import ServerSettings
from minutka.settings import Settings


def run_demo(example: str) -> None:
    """Of the user's settings only the model's and the speech services' apply: no database, keys or phone lines."""
    for name in [
        name for name in os.environ if name.startswith(("MINUTKA_SIP", "MINUTKA_AUDIOSOCKET", "MINUTKA_ROUTES"))
    ]:
        del os.environ[name]
    with TemporaryDirectory(prefix="minutka-demo-") as folder, listen("127.0.0.1", 0) as listener:
        library = replace(Settings.from_environment(), data=Path(folder))
        run_loop(_serve(ServerSettings(library), listener, example))


async def _serve(settings: ServerSettings, listener: socket.socket, example: str) -> None:
    async with Service(settings).running() as service:
        app = create_app(service)
        async with console_on(app, example_port=0, is_demo=True) as workspace:
            workspace.worker.start()
            for name in examples.NAMES:
                await service.agents.install(await workspace.examples.source(name), name)
                await service.agents.save_scenarios(name, workspace.examples.scenarios(name))
            service.warm_up(example)
            link = f"{address_of(listener)}/login?ticket={workspace.issue_ticket()}&agent={example}"
            print(f"The console is at {link}", flush=True)
            print("The link signs in once. Ctrl-C stops the demo and deletes its data.", flush=True)
            print("To talk in this terminal instead: minutka demo --terminal", flush=True)
            # With no screen, Python would start a text browser, which would spend the link.
            if sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
            await serve(app, listener)
