"""One JSON object for each line of the log. Nothing that a caller, a model or an API said is logged."""

import logging
import traceback
from types import TracebackType

from pythonjsonlogger.json import JsonFormatter


class _Formatter(JsonFormatter):
    def formatException(
        self, info: tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]
    ) -> str:
        """An exception's own text may quote the data that caused it, so only its type and place are kept."""
        kind, _, trace = info
        return "".join(traceback.format_tb(trace)) + (kind.__name__ if kind else "")


def configure_logs() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("{levelname}{name}{message}", style="{", timestamp=True))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("minutka").setLevel(logging.INFO)
    # DBOS adds a plain-text handler of its own unless its logger has one.
    logging.getLogger("dbos").handlers = [handler]
    logging.getLogger("dbos").propagate = False
