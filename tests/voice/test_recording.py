"""Recordings, on a virtual clock."""

import asyncio
import wave

import pytest
from support.voice_acting import RATE, ActedLine, sound_of, texts_in

from minutka.voice.recording import RecordedLine

pytestmark = pytest.mark.looptime(noop_cycles=0)


async def drain(line):
    async for _ in line.incoming():
        pass


def sides_of(file):
    with wave.open(str(file)) as reader:
        samples = memoryview(reader.readframes(reader.getnframes())).cast("h")
    return samples[::2].tobytes(), samples[1::2].tobytes()


async def test_a_long_call_goes_to_disk_as_it_happens(tmp_path):
    caller, file = ActedLine(0), tmp_path / "calls" / "1.wav"
    caller.sends_silence = False
    async with RecordedLine(caller, file) as line:
        listening = asyncio.create_task(drain(line))
        for turn in range(10):
            await caller.say(f"Question {turn}", 3)
            line.play(sound_of(f"Answer {turn}", 1) + sound_of("Never played", 1))
            await asyncio.sleep(0.9)
            line.clear()
            await asyncio.sleep(2.1)
        assert file.with_suffix(".partial").stat().st_size > 50 * RATE * 4 and not file.exists()
        caller.leave()
        await listening
    left, right = sides_of(file)
    assert texts_in(left) == [f"Question {turn}" for turn in range(10)]
    assert texts_in(right) == [f"Answer {turn}" for turn in range(10)]
    assert right.index(sound_of("Answer 9", 0.1)) - left.index(sound_of("Question 9", 0.1)) == pytest.approx(
        3 * 2 * RATE, rel=0.2
    )


async def test_audio_that_outruns_the_clock_can_not_fill_the_disk(tmp_path):
    class Flood(ActedLine):
        async def incoming(self):
            for _ in range(3600):
                yield sound_of("Flood", 1)

    async with RecordedLine(Flood(0), tmp_path / "1.wav") as line:
        await drain(line)
    assert len(sides_of(tmp_path / "1.wav")[0]) == 30 * 2 * RATE


async def test_a_call_goes_on_when_it_can_not_be_recorded(tmp_path, caplog):
    (tmp_path / "calls").touch()
    caller = ActedLine(0)
    async with RecordedLine(caller, tmp_path / "calls" / "1.wav") as line:
        line.play(sound_of("Hello.", 1))
    assert line.failed and caller.texts == ["Hello."] and "could not be recorded" in caplog.text
