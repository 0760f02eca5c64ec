"""The embedded model as its host sees it: jobs sent to an engine in a child process."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from importlib.util import find_spec

from minutka.agent.definition import Language
from minutka.errors import SettingsError
from minutka.exact_json import Json
from minutka.models.engine_process import EngineProcess
from minutka.models.seam import Fork, Piece, Prompt, Usage
from minutka.models.speakable import SpeakableText

DEFAULT_MODELS: dict[Language, str] = {"en": "HuggingFaceTB/SmolLM3-3B", "ru": "HuggingFaceTB/SmolLM3-3B"}
_LOCAL_EXTRA = ("huggingface_hub", "jinja2", "llguidance", "numpy", "onnx", "onnxruntime", "safetensors")


def is_installed() -> bool:
    return all(map(find_spec, _LOCAL_EXTRA))


class EmbeddedModel:
    embedded = True

    def __init__(self, name: str | None) -> None:
        self._name = name
        self._engines: dict[str, EngineProcess] = {}

    async def prepare(self, language: Language) -> None:
        async for _ in self._run(language, {"do": "load"}):
            pass

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        speech = SpeakableText(prompt)
        async with aclosing(self._run(prompt.language, {"do": "write", "prompt": prompt})) as pieces:
            async for piece in pieces:
                if not isinstance(piece, str):
                    last_words = speech.finish()
                    for call in speech.calls:
                        yield call
                    if last_words:
                        yield last_words
                    yield Usage(*piece)
                elif text := speech.feed(piece):
                    yield text

    async def weigh(self, prompt: Prompt, forks: Sequence[Fork]) -> list[list[float]]:
        return [
            shares async for shares in self._run(prompt.language, {"do": "weigh", "prompt": prompt, "forks": forks})
        ]

    async def aclose(self) -> None:
        engines, self._engines = self._engines, {}
        for engine in engines.values():
            await asyncio.to_thread(engine.stop)

    def _run(self, language: Language, job: dict[str, Json]) -> AsyncGenerator[Json]:
        name = self._name or DEFAULT_MODELS[language]
        if name not in self._engines or self._engines[name].ended:
            if not is_installed():
                raise SettingsError(
                    "The embedded model needs the extra `local`: install minutka[local], "
                    "or set MINUTKA_MODEL_URL to an OpenAI-compatible endpoint."
                )
            self._engines[name] = EngineProcess(name)
        return self._engines[name].run(job)
