"""Trying a model before it is chosen. The settings themselves go through the public API."""

import time
from contextlib import AsyncExitStack, aclosing

from fastapi import APIRouter, Request, Response

from minutka.agent.definition import Language
from minutka.console.jobs import job_response
from minutka.console.workspace import language_of, workspace_of
from minutka.exact_json import Json
from minutka.models import Prompt, open_model
from minutka.server.options import Changes, Options
from minutka.settings import Settings

router = APIRouter()
_ASKED = {"en": "Greet a caller in one short sentence.", "ru": "Поздоровайся с собеседником одной короткой фразой."}


@router.post("/model/try")
async def try_model(request: Request, body: Changes) -> Response:
    options = workspace_of(request).service.options
    settings = options.settings_with(body.model_dump(exclude_unset=True))
    return job_response(lambda: _greeting(options, settings, language_of(request)))


async def _greeting(options: Options, settings: Settings, language: Language) -> Json:
    prompt = Prompt([{"role": "user", "content": _ASKED[language]}], max_tokens=200, language=language)
    async with AsyncExitStack() as stack:
        runtime = stack.enter_context(options.runtime())
        # A second copy of the embedded model would double its memory.
        is_in_use = settings == runtime.settings
        model = runtime.model if is_in_use else await stack.enter_async_context(aclosing(open_model(settings)))
        await model.prepare(language)
        started = time.perf_counter()
        async with aclosing(model.stream(prompt)) as pieces:
            text = "".join([piece async for piece in pieces if isinstance(piece, str)])
        return {"text": text, "seconds": time.perf_counter() - started}
