"""Importing requests. A document can be far larger than any other body, so only the worker reads it."""

from fastapi import APIRouter, Request, Response
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.routing import Route

from minutka.console.drafts import change_draft
from minutka.console.editing import imports
from minutka.console.workspace import language_of, workspace_of
from minutka.importing import MAX_SOURCE, Merged
from minutka.server.refusals import JsonResponse

router = APIRouter()


@router.get("/recipes")
async def list_recipes(request: Request) -> Response:
    return JsonResponse(await workspace_of(request).worker.run(imports.recipes, language_of(request)))


async def _offer(request: Request) -> Response:
    body = await request.body()
    return JsonResponse(await workspace_of(request).worker.run(imports.offered, body, language_of(request)))


async def _add(request: Request) -> Response:
    workspace, body = workspace_of(request), await request.body()
    attempts: list[Merged] = []

    async def merged(text: str) -> str:
        known = workspace.secret_names()
        attempts.append(await workspace.worker.run(imports.merged, text, body, language_of(request), known))
        for secret in attempts[-1].secrets:
            if secret.value:
                await workspace.service.vault.put(secret.name, secret.value)
        return attempts[-1].text

    view = await change_draft(workspace, request.path_params["name"], merged)
    added = attempts[-1]
    secrets = [{"name": one.name, "hint": one.hint, "is_stored": bool(one.value)} for one in added.secrets]
    return JsonResponse(view | {"added": {"requests": added.requests, "secrets": secrets, "notes": added.notes}})


_LARGE = [Middleware(RequestBodyLimitMiddleware, max_body_size=MAX_SOURCE)]
UPLOADS = [
    Route("/console/api/imports", _offer, methods=["POST"], middleware=_LARGE),
    Route("/console/api/agents/{name}/import", _add, methods=["POST"], middleware=_LARGE),
]
