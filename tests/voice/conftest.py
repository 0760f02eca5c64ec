import asyncio
from contextlib import AsyncExitStack

import pytest
from support.voice_acting import ActedLine, ActedSpeech, AnySoundIsSpeech

from minutka.voice.settings import Limits, VoiceSettings
from minutka.voice.voices import Voices


class Rung:
    def __init__(self, voices, talk, line):
        self.talk, self.line, self.events = talk, line, []
        self.task = asyncio.create_task(voices.converse(talk, line, self.events.append))

    def of(self, kind):
        return [event for event in self.events if event.type == kind]

    @property
    def transcript(self):
        return [line.text for line in self.talk.transcript]

    async def ends(self):
        await asyncio.wait_for(self.task, 120)
        (end,) = self.of("end")
        return end


@pytest.fixture
def speech():
    return ActedSpeech()


@pytest.fixture
async def ring(runtime, load, speech, tmp_path, monkeypatch):
    """Starts a call with an agent whose fixed phrases are ready."""
    monkeypatch.setattr("minutka.voice.call.Detector", AnySoundIsSpeech)
    async with AsyncExitStack() as stack:

        async def rung(source, lead=0.16, **limits):
            agent, line = load(source), ActedLine(lead)
            voices = Voices(VoiceSettings(limits=Limits(**limits), cache=tmp_path), speech, speech)
            await stack.enter_async_context(voices)
            await voices.prepare(agent, line.rate)
            await voices.settled()
            call = Rung(voices, runtime.conversation(agent, voice=True), line)
            stack.push_async_callback(asyncio.wait, [call.task])
            stack.callback(call.task.cancel)
            return call

        yield rung
