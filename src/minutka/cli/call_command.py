"""`minutka call`: the agent rings one number."""

import asyncio
from argparse import Namespace
from collections.abc import Mapping
from functools import partial

from minutka import voice
from minutka.agent.agent import Agent
from minutka.agent.loading import load_agent
from minutka.cli.terminal import Terminal, printable
from minutka.cli.values import starting_values
from minutka.dialog.runtime import Runtime
from minutka.errors import SettingsError
from minutka.exact_json import Json
from minutka.phone.dialling import open_sip, place_call
from minutka.phone.numbers import Dialled, parse_dialled
from minutka.phone.seams import RATE
from minutka.phone.settings import PhoneSettings, SipSettings
from minutka.voice.events import Interrupted, Noticed, Recognised, VoiceEvent, Waited


def run(arguments: Namespace) -> int:
    agent, dialled = load_agent(arguments.file), parse_dialled(arguments.to)
    if not (settings := PhoneSettings.from_environment().sip):
        raise SettingsError(
            "A call needs a SIP account: set MINUTKA_SIP_SERVER, MINUTKA_SIP_USER and MINUTKA_SIP_PASSWORD."
        )
    voice.require_extra()
    variables = {"call.from": settings.user, "call.to": dialled.number} | starting_values(agent, arguments.var)
    return asyncio.run(_call(agent, variables, settings, dialled))


async def _call(agent: Agent, variables: Mapping[str, Json], settings: SipSettings, dialled: Dialled) -> int:
    from minutka.voice.voices import Voices

    terminal = Terminal(agent.language == "ru")
    show = partial(_show, terminal)
    async with Runtime() as runtime, Voices() as voices, open_sip(settings) as sip:
        talk = runtime.conversation(agent, variables, voice=True)
        await asyncio.gather(runtime.prepare(agent), voices.prepare(agent, RATE))
        terminal.note(f"Calling {dialled.number}...")
        answered = await place_call(sip, dialled, talk, partial(voices.converse, talk, report=show), show)
    return 0 if answered and talk.end_reason != "failed" else 1


def _show(terminal: Terminal, event: VoiceEvent) -> None:
    match event:
        case Recognised(text=text):
            line = f"> {text}"
        case Interrupted(heard=heard):
            line = f"(interrupted after: {heard.strip()})"
        case Noticed(text=text, error=error):
            line = text or error or ""
        case Waited():
            return None
        case _:
            return terminal.show(event)
    terminal.end_line()
    terminal.note(printable(line))
