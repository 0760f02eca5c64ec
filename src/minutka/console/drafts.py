"""Saves a change to a draft beside other editors' changes, and gives the page its new view."""

from collections.abc import Awaitable, Callable
from zlib import crc32

from minutka.console.editing.edits import Conflict, Scenarios
from minutka.console.editing.view import view_of
from minutka.console.objections import Objection
from minutka.console.workspace import Workspace
from minutka.exact_json import Json
from minutka.server.refusals import Refusal
from minutka.store.agents import StoredAgent

_ATTEMPTS = 5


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


async def change_scenarios(workspace: Workspace, name: str, edit: Scenarios) -> dict[str, Json]:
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
    return view | state | {"stamp": stamp_of(agent), "secrets": workspace.secret_names()}


def stamp_of(agent: StoredAgent) -> str:
    return f"{agent.revision}-{agent.published}-{crc32(agent.scenarios.encode())}"
