"""Reading and editing a draft."""

import re
from collections.abc import Awaitable, Callable
from zlib import crc32

import msgspec
from fastapi import APIRouter, Request, Response

from minutka.console.editing.edits import Conflict, Edit, Rename, Scenarios, apply
from minutka.console.editing.suites import after_renaming
from minutka.console.editing.tokens import Pasted, without_token
from minutka.console.editing.view import view_of
from minutka.console.objections import Objection
from minutka.console.workspace import Workspace, workspace_of
from minutka.exact_json import Json
from minutka.server.refusals import JsonResponse, Refusal
from minutka.server.routes.common import Body
from minutka.store.agents import StoredAgent

router = APIRouter(prefix="/agents/{name}")
_ATTEMPTS = 5


class NewSecret(Body):
    place: Pasted
    secret: str


@router.get("/draft")
async def get_draft(request: Request, name: str, unless: str = "") -> Response:
    """With `unless`, the stamp that the page has: nothing if the draft is still the same."""
    workspace = workspace_of(request)
    agent = await workspace.service.agents.get(name)
    if unless == _stamp(agent):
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
        return JsonResponse(await _change_scenarios(workspace, name, edit))
    view = await change_draft(workspace, name, lambda text: workspace.worker.run(apply, text, edit))
    if isinstance(edit, Rename) and (before := view["scenarios"]["text"]):
        after = await workspace.worker.run(after_renaming, before, edit)
        view = await _change_scenarios(workspace, name, Scenarios(after, before))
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


async def change_draft(
    workspace: Workspace, name: str, change: Callable[[str], Awaitable[str | Conflict]]
) -> dict[str, Json]:
    """Makes the change to the latest draft, again if another editor saves in between."""
    agents = workspace.service.agents
    for _ in range(_ATTEMPTS):
        agent = await agents.get(name)
        text = await change(agent.draft)
        if isinstance(text, Conflict):
            return await draft_view(workspace, name) | {"conflict": {"theirs": text.theirs}}
        try:
            revision = agent.revision if text == agent.draft else await agents.save_draft(name, text, agent.revision)
        except Refusal as refusal:
            if refusal.status == 409:
                continue
            raise
        return await draft_view(workspace, name) | {"edited": [agent.revision, revision]}
    raise Objection(503, "The draft is busy. Try again.", "Черновик занят. Повторите.")


async def _change_scenarios(workspace: Workspace, name: str, edit: Scenarios) -> dict[str, Json]:
    try:
        await workspace.service.agents.save_scenarios(name, edit.value, edit.was)
    except Refusal as refusal:
        if refusal.status != 409:
            raise
    view = await draft_view(workspace, name)
    if view["scenarios"]["text"] != edit.value:
        return view | {"conflict": {"theirs": view["scenarios"]["text"]}}
    return view | {"edited": [view["revision"]] * 2}


async def draft_view(workspace: Workspace, name: str) -> dict[str, Json]:
    agents = workspace.service.agents
    agent = await agents.get(name)
    is_live = bool(agent.published) and agent.draft == await agents.text_of(name, agent.published or 0)
    state = {"revision": agent.revision, "published": agent.published, "is_live": is_live}
    state["has_embedded_model"] = not workspace.service.options.describe()["model_url"]
    view = await workspace.worker.run(view_of, agent.draft, agent.scenarios)
    return view | state | {"stamp": _stamp(agent), "secrets": workspace.secret_names()}


def _stamp(agent: StoredAgent) -> str:
    return f"{agent.revision}-{agent.published}-{crc32(agent.scenarios.encode())}"
