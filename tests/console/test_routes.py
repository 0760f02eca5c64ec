"""The console's routes without a browser, and `minutka demo`."""

import asyncio
import json
import re
import signal

import aiohttp
from support.api import Answer
from support.command import minutka, spawn
from support.server import KEY

from minutka.console import pages
from minutka.console.routes import agents, conversations, drafts, imports, scenarios, settings, trials
from minutka.server.gate import OPEN_PATHS

SHOP = "/console/api/agents/shop"


async def test_nothing_works_without_a_login(client):
    modules = (agents, conversations, drafts, imports, scenarios, settings, trials)
    routes = [(route, "/console/api") for module in modules for route in module.router.routes]
    routes += [(route, "") for route in (*pages.router.routes, *imports.UPLOADS)]
    asked = [(min(route.methods), prefix + re.sub(r"\{.*?\}", "shop", route.path)) for route, prefix in routes]
    for method, path in [*asked, ("GET", "/console/static/main.js")]:
        assert (await client(method, path, key=None)).status == (200 if path in OPEN_PATHS else 401), path
    wrong = await client("GET", "/login?ticket=guess", key=None, allow_redirects=False)
    assert wrong.status == 200 and "Set-Cookie" not in wrong.headers


async def test_edits_that_arrive_together_are_all_kept(client):
    edits = [
        {"op": "set", "section": "requests", "entry": "STATUS", "key": key, "value": f"new {key}", "was": ""}
        for key in ("prompt", "answer", "text_body")
    ]
    await asyncio.gather(*(client.ok("POST", f"{SHOP}/edit", edit) for edit in edits))
    view = await client.ok("GET", f"{SHOP}/draft")
    assert all(edit["value"] in view["text"] for edit in edits)
    for bad in (edits[0] | {"value": 1}, edits[0] | {"key": "nothing"}, {"op": "unknown"}):
        assert (await client("POST", f"{SHOP}/edit", bad)).status == 422
    assert (await client("POST", f"{SHOP}/publish", {"revision": view["revision"] - 1})).status == 409


async def test_a_trial_works_amid_other_mistakes_and_pages_a_large_response(client, api, shop):
    await client.service.agents.save_draft("shop", shop.replace("{status}", "{not_saved_yet}"))
    trial = {"request": "STATUS", "samples": {"order": "482915"}}
    api.answers["/status"] = {"rows": [{"id": number} for number in range(5000)]}
    path = f"{SHOP}/trials/{(await client.ok('POST', f'{SHOP}/trials', trial))['id']}"
    page = await client.ok("POST", f"{path}/branch", {"location": ["rows"], "offset": 4990})
    assert [row["path"] for row in page["rows"]][-1] == "rows.4999" and page["next"] is None
    preview = await client.ok("GET", f"{path}/preview")
    assert "[cut:" in preview["shown"] and preview["shown_size"] < preview["size"]

    api.answers["/status"] = Answer(b"<html>down</html>", 500)
    failed = await client.ok("POST", f"{SHOP}/trials", trial)
    assert (failed["status"], failed["top"]) == (500, {"text": "<html>down</html>"})
    for samples in ({}, {"order": "not digits"}):
        assert "order" in (await client.ok("POST", f"{SHOP}/trials", trial | {"samples": samples}))["error"]


async def test_a_mistake_in_what_is_saved_does_not_hide_the_response(client, shop):
    await client.service.agents.save_draft("shop", shop.replace("cart: cart", 'cart: "$["'))
    sent = await client.ok("POST", f"{SHOP}/trials", {"request": "STATUS", "samples": {"order": "482915"}})
    assert [row["path"] for row in sent["top"]["rows"]] == ["status", "cart"]
    assert "Fix the request first" in sent["preview"]["objection"][0]


async def test_long_work_ends_with_its_error_and_stops_when_its_page_is_gone(client, monkeypatch):
    await client.service.agents.save_scenarios("shop", "scenarios: []")
    *_, last = (await client("POST", f"{SHOP}/scenarios/run")).body.split(b"data: ")
    assert "scenarios" in json.loads(last)["error"]["message"]

    started, stopped = asyncio.Event(), asyncio.Event()

    async def endless(*_, **__):
        started.set()
        try:
            await asyncio.Future()
        finally:
            stopped.set()

    monkeypatch.setattr(scenarios, "run_scenarios", endless)
    headers = {"Authorization": f"Bearer {KEY}"}
    async with asyncio.timeout(60):
        async with client.session.post(f"{client.url}{SHOP}/scenarios/run", headers=headers):
            await started.wait()
        await stopped.wait()


async def test_an_import_never_takes_over_a_secret_that_is_already_stored(client, api):
    source = {"text": f"curl {api.url}/a -H 'Authorization: Bearer first-token'"}
    only = [(await client.ok("POST", "/console/api/imports", source))["operations"][0]["name"]]
    await client.ok("POST", f"{SHOP}/import", source | {"only": only})
    await client.ok("POST", "/console/api/agents", {"name": "other"})
    source = {"text": source["text"].replace("first", "second"), "only": only}
    view = await client.ok("POST", "/console/api/agents/other/import", source)
    stored = client.service.vault.values
    assert sorted(stored.values()) == ["first-token", "second-token"]
    assert [stored[name] for name in view["secrets_used"]] == ["second-token"]


async def test_renaming_a_published_agent_leaves_it_answering(client):
    await client.ok("POST", f"{SHOP}/rename", {"name": "store"})
    await client.ok("POST", "/console/api/agents/store/rename", {"name": "лавка"})
    listed = (await client.ok("GET", "/api/agents"))["agents"]
    assert [(agent["name"], agent["published"]) for agent in listed] == [("shop", 1), ("лавка", None)]
    assert (await client("POST", "/console/api/agents", {"name": "shop"})).status == 409


async def test_the_demo_signs_in_once_and_leaves_nothing_behind(model, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    environment = {"MINUTKA_MODEL_URL": f"{model.url}/v1", "MINUTKA_DATA": str(tmp_path / "real"), "BROWSER": "true"}
    process = await spawn("demo", TMPDIR=str(temporary), **environment)
    try:
        link, address = re.search(r"((http://127.0.0.1:\d+)\S+)", (await process.stdout.readline()).decode()).groups()
        async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as session:
            assert (await session.get(link)).url.path == "/agents/order-status/try"
            trial = {"request": "STATUS_REQUEST", "samples": {"order": "482915"}}
            sent = await session.post(f"{address}/console/api/agents/order-status/trials", json=trial)
            assert (await sent.json())["status"] == 200
            session.cookie_jar.clear()
            assert (await session.get(link)).url.path == "/login"
    finally:
        process.send_signal(signal.SIGINT)
        await process.communicate()
    assert process.returncode == 0 and [path.name for path in tmp_path.rglob("*")] == ["tmp"]


async def test_the_demo_talks_in_the_terminal_when_lines_are_piped_in(model):
    model.script = ["And your phone?"]
    code, output = await minutka("demo", typed="482915\n", MINUTKA_MODEL_URL=f"{model.url}/v1")
    assert code == 0 and "And your phone?" in output
