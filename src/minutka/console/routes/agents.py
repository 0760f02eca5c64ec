"""The list of agents; making, renaming, comparing and publishing one."""

from dataclasses import asdict

from fastapi import APIRouter, Request

from minutka import examples
from minutka.agent.writing import write_yaml
from minutka.console.drafts import change_draft
from minutka.console.editing.edits import with_name
from minutka.console.editing.fields import FIELDS
from minutka.console.editing.forms import to_form
from minutka.console.editing.view import difference, name_in
from minutka.console.objections import Objection
from minutka.console.workspace import Workspace, language_of, workspace_of
from minutka.exact_json import Json
from minutka.server.history import iso
from minutka.server.refusals import Refusal
from minutka.server.routes.common import Body

router = APIRouter()
_FIRST_LINE = {
    "en": "You answer our company's calls. Be brief and polite.",
    "ru": "Ты отвечаешь на звонки. Говори кратко и вежливо.",
}


class NewAgent(Body):
    name: str = ""
    example: str | None = None
    text: str | None = None
    """An imported file."""


class NewName(Body):
    name: str


class Publication(Body):
    revision: int


@router.get("/start")
async def start(request: Request) -> Json:
    """What every page needs once."""
    fields = {
        section: [asdict(field) | {"blank": to_form(field.kind, None)} for field in own.values()]
        for section, own in FIELDS.items()
    }
    starting = {
        name: {"hint": examples.HINTS[name], "values": examples.STARTING_VARIABLES.get(name, {})}
        for name in examples.NAMES
    }
    return {"fields": fields, "examples": starting, "is_demo": workspace_of(request).is_demo}


@router.post("/agents")
async def create(request: Request, body: NewAgent) -> Json:
    workspace, name = workspace_of(request), body.name.strip()
    if body.example in examples.NAMES:
        text = await workspace.examples.source(body.example)
    elif body.text is not None:
        text = body.text
    else:
        text = write_yaml({"name": name, "instruction": f"{_FIRST_LINE[language_of(request)]}\n"})
    own_name = await workspace.worker.run(name_in, text)
    if name and own_name and name != own_name:
        text = await workspace.worker.run(with_name, text, name)
    name = name or own_name or ""
    await _store_new(workspace, name, text)
    if body.example in examples.NAMES:
        await workspace.service.agents.save_scenarios(name, workspace.examples.scenarios(body.example))
    return {"name": name}


@router.post("/agents/{name}/rename")
async def rename(request: Request, name: str, body: NewName) -> Json:
    """Callers reach a published agent by its name, so that one stays until it is deleted."""
    workspace, new = workspace_of(request), body.name.strip()
    agents = workspace.service.agents
    agent = await agents.get(name)
    await _store_new(workspace, new, await workspace.worker.run(with_name, agent.draft, new))
    await agents.save_scenarios(new, agent.scenarios)
    if not agent.published and (await agents.get(name)).revision == agent.revision:
        await agents.remove(name)
    return {"name": new}


@router.post("/agents/{name}/name")
async def restore_name(request: Request, name: str) -> Json:
    """For a pasted file that names another agent."""
    workspace = workspace_of(request)
    return await change_draft(workspace, name, lambda text: workspace.worker.run(with_name, text, name))


@router.get("/agents/{name}/versions")
async def versions(request: Request, name: str) -> Json:
    found = await workspace_of(request).service.agents.versions(name)
    return [{"number": version.number, "created_at": iso(version.created_at)} for version in found]


@router.get("/agents/{name}/difference")
async def compare(request: Request, name: str, before: int, after: int = 0) -> Json:
    """Between two versions; 0 stands for the draft."""
    workspace = workspace_of(request)
    agents = workspace.service.agents
    draft = (await agents.get(name)).draft
    old, new = [await agents.text_of(name, number) if number else draft for number in (before, after)]
    return await workspace.worker.run(difference, old, new)


@router.post("/agents/{name}/publish")
async def publish(request: Request, name: str, body: Publication) -> Json:
    """Publishes the draft that the author has looked at, and no later one."""
    service = workspace_of(request).service
    agent = await service.agents.get(name)
    if agent.revision != body.revision:
        raise Objection(
            409,
            "Someone has just changed the draft. Look at it, then publish.",
            "Кто-то только что изменил черновик. Просмотрите его и опубликуйте снова.",
        )
    version = await service.agents.publish(name, agent.draft)
    service.warm_up(name)
    return {"version": version}


async def _store_new(workspace: Workspace, name: str, text: str) -> None:
    if name in (".", ".."):
        raise Objection(422, "Give the agent a name with letters.", "В названии агента нужны буквы.")
    try:
        await workspace.service.agents.save_draft(name, text, revision=0)
    except Refusal as refusal:
        russian = {
            409: f"Агент {name} уже есть. Выберите другое название.",
            413: "Файл агента больше 1 МБ.",
            422: "Нужно название: до 100 знаков, без косой черты.",
        }
        raise Objection(refusal.status, str(refusal), russian[refusal.status]) from None
