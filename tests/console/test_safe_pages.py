"""Signing in, and text from callers and APIs staying text, in Chromium."""

import pytest
from playwright.async_api import expect
from support.console import answer_dialog, press, say, type_keys

pytestmark = pytest.mark.browser
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


async def test_signing_in_returns_to_the_page_that_was_asked_for(new_page, client):
    access = client.service.access
    await access.set_password(await access.setup_token(), "a long password")
    page = await new_page(signed_in=False)
    await page.goto("/agents/shop/variables")
    await page.get_by_label("Password").fill("a wrong password")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_have_text("The password is wrong.")
    await page.get_by_label("Password").fill("a long password")
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Description")).to_have_value("Order number")

    await press(page, "Русский")
    await expect(page.get_by_label("Описание переменной")).to_be_visible()
    await press(page, "Выйти")
    await page.wait_for_url("**/login")
    await page.goto("/login?next=//127.0.0.1:1/elsewhere")
    await page.get_by_label("Пароль").fill("a long password")
    await page.keyboard.press("Enter")
    await page.wait_for_url(f"{client.url}/")


async def test_markup_stays_text_and_a_long_id_keeps_its_digits(page, api, client):
    api.answers["/status"] = {"status": MARKUP, "cart": 7615917337495251237, MARKUP: 1}
    await page.goto("/agents/shop/requests")
    await expect(page.locator("#field-params-1-1")).to_have_value("7615917337495251231")
    await page.get_by_label("order", exact=True).fill("482915")
    await press(page, "Send a trial request")
    await shows_both(page, ".tree", ".shown")

    await page.get_by_role("link", name="Talk to it").click()
    await say(page, MARKUP, "order number")
    await expect(page.locator(".bubble.caller")).to_contain_text(MARKUP)
    await say(page, "482915", "Your order is")
    await shows_both(page, "aside", ".timeline[open] >> nth=-1")

    await page.get_by_role("link", name="History", exact=True).click()
    await expect(page.locator(".gist")).to_contain_text(MARKUP)
    await expect(page.get_by_role("cell", name="shop draft")).to_be_visible()
    async with page.expect_download() as export:
        await page.get_by_role("link", name="JSON Lines").click()
    assert "7615917337495251237" in (await (await export.value).path()).read_text()
    await page.locator("tbody a").click()
    await shows_both(page, "aside")
    await client.say(await client.open("shop"), "482915")
    await page.get_by_role("link", name="Charts").click()
    await expect(page.get_by_role("row").filter(has_text="STATUS")).to_be_visible()
    await expect(page.locator(".figure b").first).to_have_text("1")  # the one with the draft is not counted


async def shows_both(page, *selectors):
    for selector in selectors:
        await expect(page.locator(selector)).to_contain_text(MARKUP)
        await expect(page.locator(selector)).to_contain_text("7615917337495251237")
    await expect(page.locator("img")).to_have_count(0)


async def test_settings_and_an_example_work_from_the_keyboard(page, client):
    await page.goto("/settings")
    await tab_to(page, "Add a secret")
    await type_keys(page, "\nCRM\tvery secret\n")
    await expect(page.get_by_text("{secret.CRM}")).to_be_visible()
    await tab_to(page, "Create a key")
    await type_keys(page, "\nsite\n")
    key = await page.get_by_label("Copy the key now").input_value()
    await page.keyboard.press("Escape")
    assert (await client("GET", "/api/agents", key=key)).status == 200

    await page.goto("/")
    await tab_to(page, "Delivery confirmation")
    await page.keyboard.press("Enter")
    await answer_dialog(page, "confirm-delivery")
    await expect(page.get_by_role("button", name="Start the conversation")).to_be_visible()
    assert not (await client.ok("GET", "/api/conversations"))["conversations"], "it has an on_end request"
    await tab_to(page, "Start the conversation")
    await page.keyboard.press("Enter")
    await expect(page.locator(".bubble.agent")).to_contain_text("Anna")
    await expect(page.locator("#line")).to_be_focused()


async def tab_to(page, words):
    await expect(page.get_by_text(words)).to_be_visible()
    for _ in range(40):
        await page.keyboard.press("Tab")
        if await page.evaluate("(words) => document.querySelector('button:focus')?.innerText.includes(words)", words):
            return
    pytest.fail(f"Tab never reaches {words}")
