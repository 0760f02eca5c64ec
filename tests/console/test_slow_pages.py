"""What an author does while the server's answer is still on its way, in Chromium."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect
from support.console import press, saved

pytestmark = pytest.mark.browser


@asynccontextmanager
async def held(page, pattern):
    """Requests that match wait until the block ends. Gives an event that is set by the first."""
    asked, released = asyncio.Event(), asyncio.Event()

    async def hold(route):
        asked.set()
        await released.wait()
        await route.continue_()

    await page.route(pattern, hold)
    try:
        yield asked
    finally:
        released.set()


async def click_in_one_go(link, then):
    """Clicks, and runs a script before any timer or response can."""
    return await link.evaluate(f"async (link) => {{ link.click(); for (let n = 0; n < 99; n++) await 0; {then} }}")


async def test_a_page_that_is_left_goes_at_once(page):
    await page.goto("/agents/shop/variables")
    heading = "return document.querySelector('.card h2').textContent"
    assert await click_in_one_go(page.get_by_role("link", name="Requests"), heading) == "STATUS"

    async with held(page, "**/versions") as asked:
        await page.get_by_role("link", name="Versions").click()
        await asked.wait()
        assert not await page.get_by_role("button", name="Rename", exact=True).count()
        await expect(page.get_by_role("link", name="Versions")).to_be_focused()
    await expect(page.get_by_text("Takes calls")).to_be_visible()

    async with held(page, "**/api/settings") as asked:
        await page.get_by_role("link", name="Settings").click()
        await asked.wait()
        assert not await page.get_by_role("button", name="Publish").count()
    await expect(page.get_by_role("heading", name="Allowed hosts")).to_be_visible()


async def test_the_yaml_tab_waits_for_an_edit_that_is_on_its_way(page, client):
    await page.goto("/agents/shop")
    async with held(page, "**/edit") as asked:
        await page.get_by_label("Greeting").fill("Good day!")
        await page.get_by_role("link", name="YAML").click()
        await asked.wait()
    await page.get_by_label("YAML").press("Control+End")
    await page.keyboard.type("# mine")
    await saved(page)
    draft = (await client.service.agents.get("shop")).draft
    assert "Good day!" in draft and draft.endswith("# mine")


async def test_a_publication_that_is_cancelled_while_its_scenarios_run_does_not_happen(page, client, shop):
    await client.service.agents.save_draft("shop", shop.replace("in a day", "in an hour"))
    await client.service.agents.save_scenarios("shop", "scenarios: [{name: Greets, turns: [{said: order number}]}]")
    await page.goto("/agents/shop")
    async with held(page, "**/scenarios/run"):
        await press(page, "Publish")
        await expect(page.get_by_text("Running the scenarios")).to_be_visible()
        await press(page, "Publish")
        await press(page, "Cancel")
    await press(page, "Publish")
    await expect(page.get_by_text("Scenarios passed: 1")).to_be_visible()
    assert (await client.service.agents.get("shop")).published == 1


async def test_an_answer_that_arrives_during_a_click_does_not_take_the_button_away(page, client, shop):
    await client.service.agents.save_draft("shop", shop.replace("name: shop", "name: other"))
    await page.clock.install()
    await page.goto("/agents/shop")
    await saved(page)
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 3600"))
    async with page.expect_request_finished(lambda sent: sent.url.endswith("/edit")), held(page, "**/edit"):
        await page.get_by_label("Greeting").fill("Good evening!")
        await page.clock.run_for(500)
        await page.get_by_role("button", name="Change it to shop").hover()
        await page.mouse.down()
    await page.mouse.up()
    await expect(page.get_by_text("The file names its agent")).to_have_count(0)


async def test_a_request_that_is_refused_while_signing_out_does_not_lead_elsewhere(page, client):
    await page.goto("/agents/shop")
    async with held(page, "**/api/session") as asked:
        await press(page, "Sign out")
        await asked.wait()
        await page.context.clear_cookies()
        await page.evaluate("import('/console/static/lib/api.js').then((api) => api.get('/start')).catch(() => {})")
    await page.wait_for_url(f"{client.url}/login")
