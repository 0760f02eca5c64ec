"""`minutka test`: run scenario files."""

import asyncio
from argparse import Namespace
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from functools import partial
from pathlib import Path

from minutka import scenarios
from minutka.agent.agent import Agent
from minutka.agent.loading import load_agent
from minutka.agent.source import MAX_BYTES
from minutka.cli.files import read_file
from minutka.cli.terminal import printable
from minutka.errors import UsageError
from minutka.models import open_model
from minutka.settings import Settings

_SUFFIX = ".scenarios.yaml"


def run(arguments: Namespace) -> int:
    if arguments.runs is not None and arguments.runs < 1:
        raise UsageError("--runs must be at least 1")
    suites = [_load(file, arguments.agent or agent) for path in arguments.files for file, agent in _files(Path(path))]
    reports = asyncio.run(_run(suites, arguments))
    if arguments.junit:
        try:
            Path(arguments.junit).write_text(scenarios.junit_xml(reports), encoding="utf-8")
        except OSError as error:
            raise UsageError(f"{arguments.junit} can't be written: {error.strerror}") from None
    passed = [result.passed for report in reports for result in report.results]
    print(f"{sum(passed)} passed, {len(passed) - sum(passed)} failed")
    return 0 if all(passed) else 1


def _files(path: Path) -> Iterator[tuple[Path, Path | None]]:
    """Each scenario file that a path stands for, and its agent if the path was that."""
    if path.is_dir():
        if not (files := sorted(path.rglob(f"*{_SUFFIX}"))):
            raise UsageError(f"{path} has no file named *{_SUFFIX}")
        yield from ((file, None) for file in files)
    elif (beside := path.with_name(path.stem + _SUFFIX)).exists():
        yield beside, path
    else:
        yield path, None


def _load(file: Path, agent_file: str | Path | None) -> tuple[str, bytes, Agent]:
    """Every file is checked before anything runs."""
    text = read_file(file, MAX_BYTES)
    if b"scenarios" not in text:
        raise UsageError(f"{file} has no “scenarios”; an agent's scenarios go in {file.stem}{_SUFFIX} beside it")
    if not agent_file:
        named = scenarios.parse_scenarios(text, source=str(file)).agent
        if not (named or file.name.endswith(_SUFFIX)):
            raise UsageError(f"{file} names no agent: add “agent: FILE” to it, or give --agent")
        agent_file = file.parent / (named or file.name.removesuffix(_SUFFIX) + ".yaml")
    agent = load_agent(agent_file)
    scenarios.parse_scenarios(text, agent, str(file))
    return str(file), text, agent


@asynccontextmanager
async def _by_phone() -> AsyncIterator[Callable[[Agent], scenarios.Hear | None]]:
    from minutka.voice import require_extra

    require_extra()
    from minutka.scenarios.audio import by_phone
    from minutka.voice.voices import Voices

    async with Voices() as voices:
        yield partial(by_phone, voices)


async def _run(suites: list[tuple[str, bytes, Agent]], arguments: Namespace) -> list[scenarios.Report]:
    settings, reports = Settings.from_environment(), []
    async with AsyncExitStack() as stack:
        model = await stack.enter_async_context(aclosing(open_model(settings)))
        hearing = await stack.enter_async_context(_by_phone()) if arguments.audio else lambda _: None
        for source, text, agent in suites:
            print(source, flush=True)
            report = await scenarios.run_scenarios(
                text,
                agent,
                settings=settings,
                model=model,
                runs=arguments.runs,
                live=arguments.live,
                hear=hearing(agent),
                source=source,
                on_result=lambda result: print(printable(result.describe()), flush=True),
            )
            reports.append(report)
    return reports
