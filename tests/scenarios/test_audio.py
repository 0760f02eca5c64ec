import numpy as np
import pytest
from support.speech_services import MU_LAW, local

from minutka import examples, parse_agent
from minutka.scenarios import run_scenarios
from minutka.scenarios.audio import by_phone, through_g711
from minutka.voice.local.process import DEFAULT_VOICES, DEFAULT_WHISPER
from minutka.voice.voices import Voices

SCENARIO = """
scenarios:
  - name: A spoken yes
    variables: {name: Anna, order: "482915"}
    api: {PLANNED: {body: {date: 2027-03-03}}, LOG_CALL: 204}
    turns: [{caller: "Yes, of course.", said: see you}]
"""


def test_the_codec_leaves_exactly_the_levels_of_mu_law():
    every_sample = np.arange(-32768, 32768).astype("<i2")
    assert set(np.frombuffer(through_g711(bytes(every_sample)), "<i2")) == set(MU_LAW)
    assert through_g711(bytes(MU_LAW)) == bytes(MU_LAW)


@pytest.mark.phone
async def test_a_scenario_through_the_local_speech_models(settings):
    agent, heard = parse_agent(f"mode: steps\n{examples.source('confirm-delivery')}"), []
    async with local("whisper", DEFAULT_WHISPER) as ear, local("piper", DEFAULT_VOICES["en"]) as voice:
        phone = by_phone(Voices(recogniser=ear, synthesiser=voice), agent)

        async def hear(line):
            heard.append(await phone(line))
            return heard[-1]

        report = await run_scenarios(SCENARIO, agent, settings=settings, hear=hear)
    assert report.passed, report.describe()
    assert len(heard) == 1
