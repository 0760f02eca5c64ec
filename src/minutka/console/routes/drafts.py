"""Reading and editing a draft."""

import re

import msgspec
from fastapi import APIRouter, Request, Response

from minutka.console.drafts import change_draft, change_scenarios, draft_view, stamp_of
from minutka.console.editing.edits import Edit, Rename, Scenarios, apply
from minutka.console.editing.suites import after_renaming
from minutka.console.editing.tokens import Pasted, without_token
from minutka.console.objections import Objection
from minutka.console.workspace import workspace_of
from minutka.server.refusals import JsonResponse, Refusal
from minutka.server.routes.common import Body

router = APIRouter(prefix="/agents/{name}")


class NewSecret(Body):
    place: Pasted
    secret: str


@router.get("/draft")
async def get_draft(request: Request, name: str, unless: str = "") -> Response:
    """With `unless`, the stamp that the page has: nothing if the draft is still the same."""
    workspace = workspace_of(request)
    agent = await workspace.service.agents.get(name)
    if unless == stamp_of(agent):
        return Response(status_code=204)
    return JsonResponse(await draft_view(workspace, name))


@router.post("/edit")
async def edit_draft(request: Request, name: str) -> Response:
    workspace = workspace_of(request)
    try:
        edit: Edit = msgspec.json.decode(await request.body(), type=Edit)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(422, f"this is not an edit: {error}") from None
    if isinstance(edit, Scenarios):
        return JsonResponse(await change_scenarios(workspace, name, edit))
    view = await change_draft(workspace, name, lambda text: workspace.worker.run(apply, text, edit))
    if isinstance(edit, Rename) and (before := view["scenarios"]["text"]):
        after = await workspace.worker.run(after_renaming, before, edit)
        view = await change_scenarios(workspace, name, Scenarios(after, before))
    return JsonResponse(view)


@router.post("/secret")
async def move_to_secrets(request: Request, name: str, body: NewSecret) -> Response:
    workspace = workspace_of(request)
    if not re.fullmatch(r"[\w-]+", body.secret) or body.secret in workspace.secret_names():
        raise Objection(
            409,
            "Choose a name that no secret has yet, of letters, digits and “_”.",
            "Выберите свободное название из букв, цифр и «_».",
        )

    async def moved(text: str) -> str:
        text, token = await workspace.worker.run(without_token, text, body.place, body.secret)
        await workspace.service.vault.put(body.secret, token)
        return text

    return JsonResponse(await change_draft(workspace, name, moved))
