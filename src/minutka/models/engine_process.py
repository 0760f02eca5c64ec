"""One engine process, spoken to in lines of JSON over its standard streams. It exits when its input closes."""

import asyncio
import itertools
import subprocess
import sys
import tempfile
import threading
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, cast

from minutka.environment import for_a_model_process
from minutka.errors import ModelError, SettingsError
from minutka.exact_json import Json, decode, encode
from minutka.models.progress import ProgressBar


class EngineProcess:
    """Threads carry the pipes, so that one loaded model can serve any event loop."""

    def __init__(self, model: str) -> None:
        self.ended = False
        self._model = model
        self._farewell: Json = {"error": f"The embedded model {model} was closed."}
        self._numbers = itertools.count()
        self._waiting: dict[int, tuple[asyncio.AbstractEventLoop, asyncio.Queue[Json]]] = {}
        self._writer = ThreadPoolExecutor(1, "minutka-model")
        self._child = self._writer.submit(self._spawn)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def pid(self) -> int:
        return self._child.result()[0].pid

    async def run(self, job: dict[str, Json]) -> AsyncGenerator[Json]:
        number, replies = next(self._numbers), asyncio.Queue[Json]()
        self._waiting[number] = asyncio.get_running_loop(), replies
        try:
            self._send({"job": number, **job})
            reply = self._farewell if self.ended else await replies.get()
            while "value" in reply:
                yield reply["value"]
                reply = await replies.get()
            if "error" in reply:
                raise (SettingsError if reply.get("settings") else ModelError)(reply["error"])
        finally:
            del self._waiting[number]
            self._send({"job": number, "do": "cancel"})

    def stop(self) -> None:
        self.ended = True
        with suppress(OSError):
            self._child.result()[0].kill()
        self._reader.join()

    def _spawn(self) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
        log = tempfile.TemporaryFile()  # noqa: SIM115 (the reader closes it)
        # -P keeps the working folder off the import path. A session of its own keeps Ctrl-C from the child.
        command = [sys.executable, "-P", "-m", "minutka.models.engine", self._model]
        env, pipe = for_a_model_process(), subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=env, start_new_session=True), log

    def _send(self, message: Json) -> None:
        line = encode(message) + b"\n"
        with suppress(RuntimeError):  # the process has ended, and the reader tells every job
            self._writer.submit(self._write, line)

    def _write(self, line: bytes) -> None:
        pipe = cast(IO[bytes], self._child.result()[0].stdin)
        pipe.write(line)
        pipe.flush()

    def _read(self) -> None:
        try:
            child, log = self._child.result()
            with log, suppress(BrokenPipeError), child:
                farewell = self._relay(cast(IO[bytes], child.stdout)) or self._crash(child.wait(), log)
                self._farewell = self._farewell if self.ended else farewell
                self.ended = True
        except OSError as error:
            self._farewell = {"error": f"The embedded model's process did not start: {error}"}
        finally:
            self.ended = True
            self._writer.shutdown(wait=False)
            for number in list(self._waiting):
                self._deliver(number, self._farewell)

    def _relay(self, lines: IO[bytes]) -> Json:
        """Pass replies on until the process ends. Returns its last words, if it had any."""
        with ProgressBar() as bar:
            for line in lines:
                reply = decode(line) if line.endswith(b"\n") else {}
                if "job" in reply:
                    bar.close()
                    self._deliver(reply["job"], reply)
                elif "progress" in reply:
                    bar.show(*reply["progress"])
                else:
                    return reply
        return None

    def _crash(self, code: int, log: IO[bytes]) -> Json:
        log.seek(0)
        last_lines = log.read().decode(errors="replace").strip().splitlines()[-1:]
        cause = "it was killed, perhaps for lack of memory" if code == -9 else "".join(last_lines) or f"code {code}"
        return {"error": f"The embedded model {self._model} stopped ({cause}). It starts again on the next use."}

    def _deliver(self, number: int, reply: Json) -> None:
        with suppress(KeyError, RuntimeError):  # nobody waits any more
            loop, replies = self._waiting[number]
            loop.call_soon_threadsafe(replies.put_nowait, reply)
