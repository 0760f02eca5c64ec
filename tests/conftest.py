import asyncio
import json

import pytest
from support.api import Api
from support.programs import require
from support.scripted_model import ScriptedModel

from minutka import Runtime, Settings, parse_agent

TOKEN = "tok/zqxj 9c71-ключ"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a loaded model, or a file's fixtures, go to one process."""
    for item in items:
        shared = next((name for name in ("model", "phone") if item.get_closest_marker(name)), item.path.stem)
        item.add_marker(pytest.mark.xdist_group(shared))


@pytest.fixture
async def api():
    async with Api() as server:
        yield server


@pytest.fixture
async def model():
    async with ScriptedModel() as server:
        yield server


@pytest.fixture
def settings(model, tmp_path):
    return Settings(model_url=f"{model.url}/v1", model="scripted", data=tmp_path, secrets={"TOKEN": TOKEN})


@pytest.fixture
async def runtime(settings, api):
    async with Runtime(settings) as opened:
        yield opened
    await asyncio.sleep(0)
    leaked = [task for task in asyncio.all_tasks() if "minutka" in task.get_coro().cr_code.co_filename.split("/")[-4:]]
    assert not leaked


@pytest.fixture
def load(api):
    """An agent from YAML text or a dict, in which `API/` stands for the loopback server."""

    def loaded(source):
        text = source if isinstance(source, str) else json.dumps(source, ensure_ascii=False)
        return parse_agent(text.replace("API/", f"{api.url}/"))

    return loaded


@pytest.fixture
def send(runtime, load):
    """Send one request, declaring each value as a variable."""

    async def sent(request, values=None, variables=None):
        declared = {name: {} for name in values or {}} | (variables or {})
        agent = {"name": "t", "instruction": "R", "variables": declared, "requests": {"R": {"url": "API/x"} | request}}
        return await runtime.send(load(agent), "R", values)

    return sent


@pytest.fixture(scope="session")
def postgres():
    from support.postgres import Postgres, find_programs

    require(find_programs(), "PostgreSQL is not installed: run `apt-get install postgresql`.")
    with Postgres() as cluster:
        yield cluster
