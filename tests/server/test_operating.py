"""The server and its commands as an operator runs them, each in its own process."""

import asyncio
import json
import signal
from contextlib import closing

import aiohttp
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from support.api import Answer
from support.command import minutka
from support.server import Client, ServerProcess, eventually

from minutka.store.database import Database, database_url
from minutka.store.tables import metadata


@pytest.fixture
def environment(tmp_path, model, database_url):
    stored = {"MINUTKA_DATA": str(tmp_path / "data"), "MINUTKA_DATABASE_URL": database_url or ""}
    return stored | {"MINUTKA_MODEL_URL": f"{model.url}/v1", "MINUTKA_MODEL": "m", "MINUTKA_ENCRYPTION_KEY": "k" * 32}


def test_the_migrations_make_the_tables(environment, tmp_path):
    with closing(Database(database_url(environment["MINUTKA_DATABASE_URL"], tmp_path))) as database:
        database.migrate()
        with database.frozen() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []


async def has_stopped_listening(server):
    try:
        _, connection = await asyncio.open_connection("127.0.0.1", server.port)
    except ConnectionError:
        return True
    connection.close()


async def test_a_graceful_stop_clean_logs_and_a_backup_that_restores(environment, shop, api, tmp_path):
    gate, file, archive = asyncio.Event(), tmp_path / "shop.yaml", tmp_path / "backup.zip"
    api.answers["/status"] = Answer({"status": "собран", "cart": 1}, gate=gate)
    file.write_text(shop)
    async with ServerProcess(file, **environment) as server, aiohttp.ClientSession() as session:
        client = Client(server.url, session)
        assert server.url.startswith("http://127.0.0.1:")
        await client.ok("PUT", "/api/secrets/A", {"value": "tok-zqxj9c71"})
        await client.ok("POST", f"/api/conversations/{await client.open('shop')}/finish")
        await api.has_received(1)
        assert b'minutka_endings_total{agent="shop",reason="hangup"} 1.0' in (await client("GET", "/metrics")).body
        id = await client.open("shop")
        turn = asyncio.create_task(client.say(id, "482915"))
        await api.has_received(2)
        server.process.send_signal(signal.SIGTERM)
        await eventually(lambda: has_stopped_listening(server))
        gate.set()
        assert "собран" in (await turn)["text"]
        assert await server.wait() == 0
    logs = [json.loads(line) for line in server.output.splitlines() if "/setup?token=" not in line]
    assert "conversation ended" in [log["message"] for log in logs]
    assert not [text for text in ("482915", "zqxj", "собран") if text in json.dumps(logs, ensure_ascii=False)]

    (tmp_path / "data/recordings").mkdir(parents=True, exist_ok=True)
    (tmp_path / f"data/recordings/{id}.wav").write_bytes(b"RIFF")
    assert (await minutka("backup", archive, **environment))[0] == 0
    assert "already holds" in (await minutka("restore", archive, **environment))[1]
    fresh = environment | {"MINUTKA_DATA": str(tmp_path / "fresh"), "MINUTKA_DATABASE_URL": ""}
    assert await minutka("restore", archive, **fresh) == (0, "Restored 2 conversations.\n")
    async with ServerProcess(**fresh) as server, aiohttp.ClientSession() as session:
        client = Client(server.url, session)
        assert (await client.say(id, "8 916 123 45 67"))["text"] == "Готово"
        assert (await client("GET", f"/api/conversations/{id}/recording")).body == b"RIFF"
        assert (await client.ok("GET", "/api/secrets"))["secrets"] == [{"name": "A", "usable": True}]


@pytest.mark.parametrize(
    ("arguments", "setting", "cause"),
    [
        (
            ["serve", "--port", "0"],
            {"MINUTKA_DATABASE_URL": "postgresql://u:hunter2@127.0.0.1:1/d"},
            "can't open the database",
        ),
        (["serve"], {"MINUTKA_IDLE_SECONDS": "soon"}, "MINUTKA_IDLE_SECONDS"),
        (["restore", __file__], {}, "not a whole Minutka backup"),
    ],
)
async def test_an_operators_mistake_is_named(tmp_path, arguments, setting, cause):
    code, output = await minutka(*arguments, MINUTKA_DATA=str(tmp_path), **setting)
    assert (code, cause in output, "hunter2" in output) == (1, True, False), output
