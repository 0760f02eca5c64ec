"""A process for parsing and comparing. In a thread, that work would take the interpreter from live calls."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import partial
from importlib import import_module
from typing import ParamSpec, TypeVar

from minutka.collector import uncollected
from minutka.console.objections import Objection

P = ParamSpec("P")
T = TypeVar("T")


class Worker:
    """It starts on first use, so a server whose console nobody opens does not pay for it."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def start(self) -> ProcessPoolExecutor:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in)
            self._pool.submit(int)
        return self._pool

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await asyncio.wrap_future(self.start().submit(uncollected, partial(work, *args, **kwargs)))
        except BrokenProcessPool:
            self._pool = None
            raise Objection(503, "The work was cut short. Try again.", "Работа прервалась. Повторите.") from None

    async def aclose(self) -> None:
        if self._pool:
            await asyncio.to_thread(self._pool.shutdown, cancel_futures=True)


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the server stops it in order
    if hasattr(os, "nice"):
        os.nice(5)  # on a busy machine, calls go first
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    import_module("minutka.console.editing.view")
    import_module("minutka.console.responses")


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
