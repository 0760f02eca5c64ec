"""The `minutka` command."""

import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from minutka.cli.arguments import build_parser
from minutka.cli.extras import extra_behind
from minutka.errors import MinutkaError

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    logging.basicConfig(format="%(message)s")
    try:
        # Each command is imported only when it runs, which keeps `check` quick.
        code: int = import_module(f"minutka.cli.{arguments.module}").run(arguments)
        sys.stdout.flush()
    except ModuleNotFoundError as missing:
        print(f"This command needs {missing.name}: install minutka[{extra_behind(missing)}].", file=sys.stderr)
        return 1
    except MinutkaError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # as in `minutka check agent.yaml | head`
        return 1
    return code
