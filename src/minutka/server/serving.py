"""Serves an application until a signal stops it, and then lets requests in progress finish."""

import asyncio
import gc
import signal
import socket
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI
from uvicorn.loops.auto import auto_loop_factory

from minutka.errors import SettingsError
from minutka.server.gate import MAX_BODY
from minutka.server.service import GRACE_SECONDS


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except (OSError, OverflowError) as error:
        raise SettingsError(f"can't listen on {host}:{port}: {error}") from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{'localhost' if host in ('0.0.0.0', '::') or ':' in host else host}:{port}"


def run_loop(main: Coroutine[object, None, None]) -> None:
    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        runner.run(main)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again when it is done, before the service has stored its last turns."""
        loop = asyncio.get_running_loop()
        for stop in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(stop, self.handle_exit, stop, None)
        yield


async def serve(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=MAX_BODY,
        timeout_keep_alive=75,  # longer than clients and proxies keep theirs, so they are the ones to close
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    gc.freeze()  # a full collection would stall every call while it walked the imported modules
    await _Server(config).serve([listener])
