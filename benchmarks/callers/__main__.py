"""Plays the callers against the configured model, and prints the figures by kind of dialogue."""

import argparse
import asyncio
import statistics
from collections import defaultdict
from contextlib import AsyncExitStack, aclosing
from itertools import chain, zip_longest

from benchmarks.callers.cases import SETS, Case, cases
from benchmarks.callers.playing import Played, play
from minutka import Runtime, Settings
from minutka.models import open_model

_HEAD = "| Kind | Calls | Succeed | Wrong request | Passes a turn | Tokens read a call | Written | Median wait | p90 |"


def sample(all_cases: list[Case], limit: int | None) -> list[Case]:
    """One of each kind in turn, so that a short run covers them all."""
    kinds = defaultdict(list)
    for case in all_cases:
        kinds[case.kind].append(case)
    chosen = list(filter(None, chain.from_iterable(zip_longest(*kinds.values()))))[:limit]
    return [case for case in all_cases if case in chosen]


def row(name: str, calls: list[Played]) -> str:
    waits = sorted(wait for call in calls for wait in call.waits)
    cells = [
        len(calls),
        sum(call.succeeded for call in calls),
        sum(call.is_wrong for call in calls),
        f"{sum(call.passes for call in calls) / len(waits):.2f}",
        round(statistics.mean(call.read for call in calls)),
        round(statistics.mean(call.written for call in calls)),
        f"{statistics.median(waits):.2f} s",
        f"{waits[len(waits) * 9 // 10]:.2f} s",
    ]
    return f"| {name} | {' | '.join(map(str, cells))} |"


async def measure(options: argparse.Namespace) -> None:
    settings = Settings.from_environment()
    async with AsyncExitStack() as stack:
        model = await stack.enter_async_context(aclosing(open_model(settings)))
        line = None
        if options.audio:
            from benchmarks.callers.audio import telephone  # needs the extra `phone`

            line = await stack.enter_async_context(telephone())
        for language in [options.language] if options.language else ["en", "ru"]:
            calls: list[Played] = []
            for case in sample(list(cases(options.set, language, options.mode)), options.limit):
                if not calls or calls[-1].case.agent is not case.agent:
                    await Runtime(settings, model).prepare(case.agent)
                calls.append(call := await play(case, settings, model, line and line(case.agent)))
                if options.failures and not call.succeeded:
                    print(f"FAILED: {case.kind}", *call.script, f"Sent: {call.sent}", sep="\n  ", flush=True)
            print(f"\n{options.set}, {language}, {options.mode} mode, {'audio' if line else 'text'}\n")
            print(_HEAD, "|---" * 9 + "|", sep="\n")
            for kind in sorted({call.case.kind for call in calls}):
                print(row(kind, [call for call in calls if call.case.kind == kind]))
            print(row("all", calls), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.callers", description=__doc__)
    parser.add_argument("--mode", choices=["steps", "model"], default="steps")
    parser.add_argument("--language", choices=["ru", "en"], help="default: both")
    parser.add_argument("--set", choices=SETS, default=SETS[0], help="default: %(default)s")
    parser.add_argument("--audio", action="store_true", help="speak each line, and recognise it after 8 kHz G.711")
    parser.add_argument("--limit", type=int, metavar="N", help="calls in each language, spread over the kinds")
    parser.add_argument("--failures", action="store_true", help="print the calls that fail")
    options = parser.parse_args()
    if options.limit is not None and options.limit < 1:
        parser.error("--limit must be at least 1")
    asyncio.run(measure(options))


if __name__ == "__main__":
    main()
