"""Speech providers, the phrase cache, settings, and what is given to a synthesiser."""

import asyncio
import email
from unittest.mock import Mock
from urllib.parse import parse_qsl

import numpy as np
import pytest
from support.api import Answer
from support.speech_services import in_english, in_russian, local, whisper
from support.voice_acting import ActedSpeech

from minutka.errors import ModelError, SettingsError
from minutka.voice.audio import as_wav, from_wav
from minutka.voice.detector import Detector
from minutka.voice.ear import Ear, Sound
from minutka.voice.local.mending import mended
from minutka.voice.sentences import Sentences
from minutka.voice.settings import Service, VoiceSettings
from minutka.voice.voices import Voices
from minutka.voice.wording import pronounced, vocabulary

SECOND = bytes(range(250)) * 64
AGENT = """
name: t
greeting: Hello. Dear {name}, your order?
instruction: R
variables: {name: {}, order: {type: digits}, phone: {type: phone}}
requests: {R: {url: API/r, phrase: One moment.}}
"""


def voices_at(api, provider, **options):
    services = {"ru": Service(provider, api.url, "sk-secret", **options)}
    return Voices(VoiceSettings(services, services))


async def test_an_openai_compatible_service(api):
    api.answers = {"/audio/transcriptions": {"text": " Да. "}, "/audio/speech": Answer(as_wav(SECOND * 3, 24000))}
    async with voices_at(api, "openai", model="m", voice="v") as voices:
        assert await voices.recogniser("ru").recognise(SECOND, 8000, "ru") == "Да."
        assert len(await voices.phrasebook("ru", 8000).say("Минутку.")) == len(SECOND)
    hearing, speaking = api.received
    form = email.message_from_bytes(f"Content-Type: {hearing.headers['Content-Type']}\n\n".encode() + hearing.body)
    fields = {
        part.get_param("name", header="content-disposition"): part.get_payload(decode=True) for part in form.walk()
    }
    assert (fields["model"], fields["language"], from_wav(fields["file"], 8000)) == (b"m", b"ru", SECOND)
    assert speaking.json == {"model": "m", "input": "Минутку.", "voice": "v", "response_format": "wav"}
    assert speaking.headers["Authorization"] == "Bearer sk-secret"


async def test_yandex_speechkit(api):
    api.answers = {"/speech/v1/stt:recognize": {"result": "да"}, "/speech/v1/tts:synthesize": Answer(SECOND)}
    async with voices_at(api, "yandex") as voices:
        assert await voices.recogniser("ru").recognise(SECOND, 8000, "ru") == "да"
        assert await voices.phrasebook("ru", 8000).say("Минутку & всё.") == SECOND
    hearing, speaking = api.received
    shared = {"lang": "ru-RU", "format": "lpcm", "sampleRateHertz": "8000"}
    assert (dict(hearing.query), hearing.body) == (shared | {"topic": "general", "rawResults": "true"}, SECOND)
    assert dict(parse_qsl(speaking.body.decode())) == shared | {"text": "Минутку & всё.", "voice": "alena"}
    assert speaking.headers["Authorization"] == "Api-Key sk-secret"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(status=401), "check MINUTKA_TTS_KEY"),
        (Answer(b"bad key sk-secret", status=400), r"400: bad key \*\*\*"),
        (Answer(b"ID3 an mp3 file"), "no WAV"),
        (Answer(drop=True), "could not be reached"),
    ],
)
async def test_a_failure_names_its_cause_and_not_the_key(api, answer, cause):
    api.answers["/audio/speech"] = answer
    async with voices_at(api, "openai") as voices:
        with pytest.raises(ModelError, match=cause):
            await voices.phrasebook("ru", 8000).say("Да.")


def test_a_language_with_its_own_provider_gets_no_other_providers_key(monkeypatch):
    for name, value in {"TTS": "openai", "TTS_KEY": "a", "TTS_VOICE_EN": "ash", "TTS_RU": "yandex"}.items():
        monkeypatch.setenv(f"MINUTKA_{name}", value)
    with pytest.raises(SettingsError, match="MINUTKA_TTS_KEY_RU"):
        VoiceSettings.from_environment()
    monkeypatch.setenv("MINUTKA_TTS_KEY_RU", "b")
    expected = {"en": Service("openai", key="a", voice="ash"), "ru": Service("yandex", key="b")}
    assert VoiceSettings.from_environment().tts == expected


async def test_only_fixed_phrases_are_kept_and_they_outlive_a_restart(load, tmp_path):
    first, second = ActedSpeech(), ActedSpeech()
    for speech in (first, second):
        async with Voices(VoiceSettings(cache=tmp_path), speech, speech) as voices:
            await voices.prepare(load(AGENT), 8000)
            await voices.settled()
            for text in ("Hello.", "One moment.", "Goodbye!", "Dear Anna, your order?"):
                assert await voices.phrasebook("en", 8000).say(text)
    assert first.synthesised[:2] == ["Hello.", "One moment."] and not any("{" in text for text in first.synthesised)
    assert second.synthesised == ["Dear Anna, your order?"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It is 1500, for $1500.", "It is one five zero zero, for one thousand five hundred dollars."),
        ("Call (202) 555-0143.", "Call two zero two, five five five, zero one four three."),
        ("**See** https://shop.example/1500 now", "See now"),
    ],
)
def test_values_are_read_by_their_type(load, text, words):
    assert pronounced(text, load(AGENT), {"order": "1500", "phone": "12025550143"}) == words


@pytest.mark.looptime
async def test_a_streamed_reply_is_spoken_from_its_first_sentence():
    said = []
    sentences = Sentences(said.append, lambda _: False)
    for piece in ("It", " costs", " 3", ".", "50", ".", " Dr", ".", " Lee"):
        sentences.add(piece)
        await asyncio.sleep(0.05)
    assert said == ["It costs 3.50."]
    sentences.add(" says" + " no and" * 100)
    await asyncio.sleep(2)
    assert "".join(said) == "It costs 3.50. Dr. Lee says" + " no and" * 100 and max(map(len, said)) <= 300


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("To zero to five five five zero one four three", "two zero two five five five zero one four three"),
        ("Nine to five.", "Nine to five."),
        ("Заказ 120 на ле 44.", "Заказ 120 ноль 44."),
        ("2 на лето, 3 на зиму", "2 на лето, 3 на зиму"),
        ("ДА", "ДА"),
        ("СТУК", ""),
        ("[BLANK_AUDIO]", ""),
        ("Продолжение следует...", ""),
    ],
)
def test_whispers_habits_are_undone(written, meant):
    assert mended(written) == meant


@pytest.mark.phone
@pytest.mark.parametrize(("hiss", "gain", "rate"), [(0, 1, 16000), (150, 1, 8000), (30, 0.05, 8000)])
async def test_a_short_word_is_detected_after_a_minute_of_line_noise_that_the_model_is_spared(hiss, gain, rate):
    line = np.random.default_rng(1).normal(0, hiss, rate * 64)
    word = np.frombuffer(await in_english("No.", rate), "<i2")
    line[rate * 60 : rate * 60 + len(word)] += word * gain
    audio, detector = bytes(line.astype("<i2")), Detector(rate)
    ear, detector._model = Ear(rate, detector), Mock(wraps=detector._model)
    assert not list(ear.feed(audio[: rate * 120]))
    assert detector._model.run.call_count < 50
    sounds = list(ear.feed(audio[rate * 120 :]))
    assert (sounds[0], sounds[-1]) == (Sound.BEGAN, Sound.PAUSED)


@pytest.mark.phone
async def test_whisper_outlives_a_cancelled_job_and_a_crash_and_hears_no_words_in_silence():
    words = await in_english("Where is my order?")
    async with whisper() as recogniser:
        await recogniser.prepare()
        stale = asyncio.create_task(recogniser.recognise(words, 8000, "en"))
        await asyncio.sleep(0.05)
        stale.cancel()
        assert await recogniser.recognise(bytes(8000), 8000, "en") == ""
        recogniser._child.kill()
        await recogniser._child.wait()
        assert "where is my order" in (await recogniser.recognise(words, 8000, "en")).lower()


@pytest.mark.phone
async def test_whisper_is_helped_by_an_agents_choices_and_does_not_find_them_in_noise(load):
    variables = {"жильё": {"choices": ["дом", "квартира", "комната"]}, "ночи": {"choices": ["1", "2"]}}
    agent, pause = load({"name": "t", "instruction": "Узнать жильё.", "variables": variables}), bytes(4000)
    assert vocabulary(agent) == "Дом, квартира, комната."
    async with whisper() as shared:
        recogniser = Voices(VoiceSettings(), shared).recogniser_for(agent)
        assert await recogniser.recognise(pause + await in_russian("Дом.") + pause, 8000, "ru") == "Дом."
        noise = bytes(np.random.default_rng(1).normal(0, 500, 8000).astype("<i2"))
        assert await recogniser.recognise(noise, 8000, "ru") == ""


@pytest.mark.phone
async def test_a_voice_that_does_not_exist_names_the_setting():
    async with local("piper", "anna") as voice:
        with pytest.raises(ModelError, match="MINUTKA_TTS_VOICE"):
            await voice.prepare()
