"""History as JSON Lines, or as CSV that Excel opens correctly."""

import asyncio
import csv
import io
import re
from collections.abc import AsyncIterator, Iterable

from minutka import exact_json
from minutka.exact_json import Json, as_text
from minutka.server.history import History
from minutka.store.history import Filter

_FIELDS = ("id", "agent", "version", "channel", "caller", "started_at", "ended_at", "end_reason")
_FORMULA = re.compile(r"[\s\ufeff\u200b]*[=+\-@＝＋－＠]|[\t\r\n]")
# A spreadsheet that expects another separator cuts cells at these, whatever the quotes say.
_INNER_FORMULA = re.compile(r"(?<=[;,\t\r\n])(?=[=@]|[+-](?![\d.]+(?:[,;\]}]|$)))")
_MANGLED_NUMBER = re.compile(r"0\d+|\d{12,}")
_LONGEST_CELL = 32_000


async def json_lines(history: History, wanted: Filter) -> AsyncIterator[bytes]:
    async for rows in history.batches(wanted):
        yield b"".join(exact_json.encode(row) + b"\n" for row in rows)


async def csv_table(history: History, wanted: Filter, separator: str) -> AsyncIterator[bytes]:
    results, variables = await history.columns(wanted)

    def cells(row: Json) -> list[Json]:
        values = [*map(row["results"].get, results), *map(row["variables"].get, variables)]
        transcript = "\n".join(f"{line['role']}: {line['text']}" for line in row["transcript"])
        return [*map(row.get, _FIELDS), *values, transcript]

    header = [
        *_FIELDS,
        *(f"result.{name}" for name in results),
        *(f"variable.{name}" for name in variables),
        "transcript",
    ]
    yield "\ufeff".encode() + _table([header], separator)  # the mark is how Excel knows that it is UTF-8
    async for rows in history.batches(wanted):
        yield await asyncio.to_thread(_table, map(cells, rows), separator)


def _table(rows: Iterable[list[Json]], separator: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: Json) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula, or from rounding an id."""
    text = "" if value is None else _INNER_FORMULA.sub("'", as_text(value))[:_LONGEST_CELL]
    is_formula = _FORMULA.match(text) and not isinstance(value, int | float)
    return f"'{text}" if is_formula or _MANGLED_NUMBER.fullmatch(text) else text
