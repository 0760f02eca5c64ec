"""Serves one model's jobs in order of arrival: python -m minutka.models.engine MODEL"""

import os
import queue
import sys
import threading
from collections.abc import Iterator
from typing import IO

import msgspec

from minutka.errors import ModelError, SettingsError
from minutka.exact_json import Json, encode
from minutka.models.seam import Fork, Prompt


class Channel:
    def __init__(self, output: IO[bytes]) -> None:
        self.jobs: queue.SimpleQueue[Json] = queue.SimpleQueue()
        self.wanted: set[int] = set()
        self._output = output
        self._lock = threading.Lock()

    def listen(self) -> None:
        try:
            for line in sys.stdin.buffer:
                job = msgspec.json.decode(line)
                if job["do"] == "cancel":
                    self.wanted.discard(job["job"])
                else:
                    self.wanted.add(job["job"])
                    self.jobs.put(job)
        finally:
            os._exit(0)  # the parent has gone

    def send(self, **reply: Json) -> None:
        with self._lock:
            self._output.write(encode(reply) + b"\n")
            self._output.flush()


def serve(name: str, channel: Channel) -> None:
    # Imported once the listener runs, so that a parent that leaves early is noticed.
    from minutka.models.engine import store, weighing, writing
    from minutka.models.engine.chat import ChatFormat
    from minutka.models.engine.decoder import Decoder

    folder = store.converted(name, lambda *progress: channel.send(progress=progress))
    chat, decoder = ChatFormat(folder), Decoder(folder)

    def values(job: Json) -> Iterator[Json]:
        if job["do"] == "write":
            yield from writing.write(decoder, chat, msgspec.convert(job["prompt"], Prompt))
        elif job["do"] == "weigh":
            forks = msgspec.convert(job["forks"], list[Fork])
            yield from weighing.weigh(decoder, chat, msgspec.convert(job["prompt"], Prompt), forks)

    while True:
        job = channel.jobs.get()
        number = job["job"]
        decoder.is_wanted = lambda number=number: number in channel.wanted  # type: ignore[misc]
        try:
            for value in values(job):
                channel.send(job=number, value=value)
            channel.send(job=number)
        except ModelError as error:
            channel.send(job=number, error=str(error))


def main() -> None:
    # Whatever a library prints goes to the log, not into the replies.
    channel = Channel(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    threading.Thread(target=channel.listen, daemon=True).start()
    try:
        serve(sys.argv[1], channel)
    except (ModelError, SettingsError) as error:
        channel.send(error=str(error), settings=isinstance(error, SettingsError))
    except Exception as error:
        channel.send(error=f"The embedded model {sys.argv[1]} failed: {type(error).__name__}: {error}")
    os._exit(1)


main()
