"""The dialogue on the left of the terminal, and its trace on the right."""

import asyncio
import re
import sys
import threading
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from minutka.dialog import events
from minutka.dialog.events import Event
from minutka.exact_json import dumps

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LONGEST_TRACE = 600


def printable(text: str) -> str:
    """An API's or a model's text must not be able to drive the terminal."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


class Terminal:
    def __init__(self, russian: bool) -> None:
        self._console = Console(highlight=False)
        self._agent, self._you = ("Агент: ", "Вы:    ") if russian else ("Agent: ", "You:   ")
        self._mid_line = False

    def note(self, text: str) -> None:
        self._console.print(Text(text, "dim"), soft_wrap=True)

    async def read(self) -> str | None:
        """The caller's next line; None at the end of input."""
        self.end_line()
        if sys.stdin is None:
            return None
        self._console.print(Text(self._you, "bold green"), end="")
        raw = await _read_line()
        line = raw.decode(errors="replace").strip()
        if not (raw and sys.stdin.isatty()):
            self._console.print(Text(printable(line)), soft_wrap=True)
        return line if raw else None

    def show(self, event: Event) -> None:
        if isinstance(event, events.Said):
            text = printable(event.text)
            speech = Text(text) if self._mid_line else Text.assemble((self._agent, "bold cyan"), text.lstrip())
            self._console.print(speech, end="", soft_wrap=True)
            self._mid_line = True
        for text, style in _trace(event):
            self._show_trace(text, style)

    def end_line(self) -> None:
        if self._mid_line:
            self._console.print()
        self._mid_line = False

    def _show_trace(self, text: str, style: str) -> None:
        self.end_line()
        console = self._console
        margin = " " * (console.width * 2 // 5 if console.is_terminal else 4) + "│ "
        line = Text(printable(text if len(text) <= _LONGEST_TRACE else f"{text[:_LONGEST_TRACE]}…"), style)
        for row in line.wrap(console, console.width - len(margin)) if console.is_terminal else [line]:
            console.print(Text(margin, "dim") + row, soft_wrap=True)


def _trace(event: Event) -> list[tuple[str, str]]:
    match event:
        case events.VariableChanged(name=name, value=value):
            return [(f"{name} = {dumps(value)}", "dim")]
        case events.RequestSent(name=name, method=method, url=url, body=body):
            return [(f"→ {name} {method} {url}" + ("" if body is None else f" {dumps(body)}"), "yellow")]
        case events.ResponseRead(name=name, ok=ok, shown=shown):
            timing = "(the earlier result)" if event.reused else f"in {event.seconds * 1000:.0f} ms"
            head = (f"← {name} {event.error or event.status} {timing}", "yellow" if ok else "red")
            return [head, (f"the model sees {shown}", "dim")] if shown else [head]
        case events.ModelAsked(purpose=purpose, seconds=seconds, error=error):
            return [(f"model: {error}", "red") if error else (f"model: {purpose}, {seconds * 1000:.0f} ms", "dim")]
        case events.StepTaken(step=step, text=text, holds=holds) if holds is not None:
            return [(f"{step}. {text} {'yes' if holds else 'no'}", "dim")]
        case events.Ended(reason=reason, results=results):
            return [(f"ended: {reason}", "dim"), *((f"result {key} = {dumps(results[key])}", "dim") for key in results)]
    return []


async def _read_line() -> bytes:
    """A daemon thread on the unbuffered stream, so that Ctrl-C need not wait for a line to be typed."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stream, suppress(RuntimeError):
            loop.call_soon_threadsafe(lines.put_nowait, stream.readline())

    threading.Thread(target=read, daemon=True).start()
    return await lines.get()
