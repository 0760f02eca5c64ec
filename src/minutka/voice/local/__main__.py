"""The child's side of `SpeechProcess`: it answers each job with its result, or with an error's text."""

import os
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import msgspec

from minutka.errors import MinutkaError
from minutka.voice.local.process import LENGTH, framed


def main(engine: str, model: str, folder: str) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    if sys.platform != "win32":
        os.nice(5)  # the audio of the calls under way comes first
    load = cache(lambda: import_module(f"minutka.voice.local.{engine}").Engine(model, Path(folder)))
    while size := int.from_bytes(sys.stdin.buffer.read(LENGTH)):
        job = msgspec.msgpack.decode(sys.stdin.buffer.read(size))
        try:
            loaded = load()
            answer = loaded(*job) if job else b""
        except Exception as error:  # the parent tells the operator, and the caller hears an apology
            cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
            answer = cause if isinstance(error, MinutkaError) else f"{engine.title()} failed with {model}: {cause}"
        answers.write(framed(answer))
        answers.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
