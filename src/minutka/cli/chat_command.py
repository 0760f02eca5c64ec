"""`minutka chat`: a conversation in the terminal."""

import asyncio
from argparse import Namespace
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing

from minutka.agent.agent import Agent
from minutka.agent.loading import load_agent
from minutka.cli.terminal import Terminal
from minutka.cli.values import starting_values
from minutka.dialog.events import Event, ModelAsked
from minutka.dialog.runtime import Runtime
from minutka.errors import UsageError
from minutka.exact_json import Json


def run(arguments: Namespace) -> int:
    agent = load_agent(arguments.file)
    return asyncio.run(chat(agent, starting_values(agent, arguments.var)))


async def chat(agent: Agent, variables: Mapping[str, Json], hint: str = "") -> int:
    """Returns the exit code, which is 1 if the model failed at any point."""
    russian = agent.language == "ru"
    terminal, model_errors = Terminal(russian), []

    async def play(turn: AsyncGenerator[Event]) -> None:
        async with aclosing(turn):
            async for event in turn:
                terminal.show(event)
                if isinstance(event, ModelAsked) and event.error:
                    model_errors.append(event.error)

    async with Runtime() as runtime:
        call = runtime.conversation(agent, variables)
        await runtime.prepare(agent)
        terminal.note(f"{hint} {'Ctrl-D — положить трубку.' if russian else 'Ctrl-D hangs up.'}".strip())
        try:
            await play(call.start())
            while not call.end_reason and (line := await terminal.read()) is not None:
                try:
                    await play(call.reply(line))
                except UsageError as error:
                    terminal.note(str(error))
        finally:
            # Ctrl-C is a hang-up too, so results are not lost; a second one stops at once.
            await play(call.finish())
    return 1 if model_errors else 0
