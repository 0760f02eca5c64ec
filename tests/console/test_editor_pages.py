"""Mistakes, renaming, two editors, lost connections, secrets, versions, imports and scenarios, in Chromium."""

import json

import pytest
from playwright.async_api import expect
from support.console import answer_dialog, press, saved, say, type_keys

from minutka import parse_agent
from minutka.console.editing.fields import FIELDS

pytestmark = pytest.mark.browser


async def draft_of(client):
    return (await client.service.agents.get("shop")).draft


async def test_mistakes_appear_beside_their_field_and_renaming_follows_every_use(page, client, shop):
    await page.goto("/agents/shop")
    await page.get_by_label("Greeting").fill("Is it {ordr}?")
    await expect(page.locator("[data-key=greeting] .note.bad")).to_contain_text("order")
    await expect(page.locator("mark.unknown")).to_have_text("{ordr}")
    await press(page, "Publish")
    await page.get_by_role("dialog").get_by_role("link", name="Greeting").click()
    await expect(page.get_by_label("Greeting")).to_be_focused()
    await page.get_by_label("Greeting").fill("What is your order number?")
    await expect(page.locator(".note.bad")).to_have_count(0)

    await page.get_by_role("link", name="Variables").click()
    await press(page, "Rename")
    await type_keys(page, "order id\n")
    await expect(page.get_by_role("alert")).to_contain_text("order_id")
    await answer_dialog(page, "order_id")
    await page.get_by_role("link", name="Requests").click()
    await press(page, "Rename")
    await answer_dialog(page, "LOOKUP")
    expected = shop.replace("STATUS", "LOOKUP").replace("{order}", "{order_id}").replace("  order:", "  order_id:")
    assert await draft_of(client) == expected.replace("Get the order", "Get the order_id")

    await page.get_by_role("link", name="Versions").click()
    await expect(page.locator("ins").first).to_contain_text("Get the order_id")
    await press(page, "Copy to the draft")
    await press(page, "Copy to the draft")
    await expect(page.get_by_text("They are the same.")).to_be_visible()

    labels = await page.evaluate("import('/console/static/editor/labels.js').then((module) => module.WORDS)")
    assert {section: set(words) for section, words in labels.items()} == {key: set(own) for key, own in FIELDS.items()}


async def test_no_edit_is_lost_to_a_second_editor_a_lost_connection_or_a_reload(new_page, client):
    ann, bob = await new_page(), await new_page()
    for page in (ann, bob):
        await page.goto("/agents/shop")
        await saved(page)
    await bob.route("**/console/api/agents/**", lambda route: route.abort())
    await bob.get_by_label("Greeting").fill("Bob's greeting")
    await bob.get_by_text("More settings").click()
    await bob.get_by_label("Time zone").fill("Asia/Omsk")
    await expect(bob.locator("#saving")).to_contain_text("No connection")
    await ann.get_by_label("Greeting").fill("Ann's greeting")
    await saved(ann)

    bob.on("dialog", lambda leaving: leaving.accept())
    await bob.goto("/settings")
    await bob.unroute_all()
    await bob.goto("/agents/shop")
    await expect(bob.get_by_label("Your version")).to_have_value("Bob's greeting")
    await expect(bob.get_by_label("Their version")).to_have_value("Ann's greeting")
    assert "Ann's greeting" in await draft_of(client)
    await press(bob, "Keep it")
    await saved(bob)
    assert "Bob's greeting  # keep it short" in await draft_of(client) and "Asia/Omsk" in await draft_of(client)
    await expect(ann.get_by_label("Greeting")).to_have_value("Bob's greeting")


async def test_a_sample_value_is_picked_as_its_type_suggests(page, client, api, shop):
    typed = (
        "  day: {type: date, format: DD.MM.YYYY}\n  paid: {type: boolean}\n  size: {type: choice, choices: [S, M]}\n"
    )
    text = shop.replace("variables:\n", f"variables:\n{typed}").replace('"{order}",', '"{day} {paid} {size}",')
    await client.service.agents.save_draft("shop", text)
    await page.goto("/agents/shop/requests")
    await page.locator("input[type=date]").fill("2027-03-05")
    await page.get_by_role("combobox", name="paid").select_option("No")
    await page.get_by_role("combobox", name="size").select_option("M")
    await press(page, "Send a trial request")
    await expect(page.get_by_text("HTTP 200")).to_be_visible()
    assert api.received[0].query[0] == ("order", "05.03.2027 false M")


async def test_a_pasted_token_moves_to_the_secrets_and_stays_out_of_the_response(page, client, api):
    api.answers["/status"] = lambda request: {"echo": request.headers["Authorization"]}
    await page.goto("/agents/shop/requests")
    await press(page, "+ Add a header")
    await type_keys(page, "Authorization\tBearer s3cr3t-t0ken")
    await press(page, "Move to secrets")
    await answer_dialog(page, "SHOP")
    await expect(page.locator("#field-headers-0-1")).to_have_value("Bearer {secret.SHOP}")
    await page.get_by_label("order", exact=True).fill("482915")
    await press(page, "Send a trial request")
    await expect(page.locator(".tree")).to_contain_text("Bearer [secret]")
    assert api.received[0].headers["Authorization"] == "Bearer s3cr3t-t0ken"
    assert "s3cr3t" not in await page.content() + await draft_of(client)


async def test_requests_are_imported_from_curl_openapi_and_a_recipe(page, client, api):
    await page.goto("/agents/shop/requests")
    await press(page, "From cURL or OpenAPI")
    await page.get_by_label("Paste a cURL").fill(f"curl {api.url}/stock -H 'Authorization: Bearer abcdef123456'")
    await press(page, "Next")
    await expect(page.get_by_text("The key is stored as the secret")).to_be_visible()
    await press(page, "Done")
    await press(page, "Send a trial request")
    await expect(page.get_by_text("HTTP 200")).to_be_visible()
    assert api.to("/stock")[0].headers["Authorization"] == "Bearer abcdef123456"

    paths = {f"/thing{number}": {"get": {"operationId": f"thing{number}"}} for number in range(9)}
    document = {"openapi": "3.0.0", "servers": [{"url": api.url}], "paths": paths, "x-padding": "x" * 3_000_000}
    await press(page, "From cURL or OpenAPI")
    file = {"name": "api.json", "mimeType": "application/json", "buffer": json.dumps(document).encode()}
    await page.get_by_label("OpenAPI or Swagger").set_input_files(file)
    await press(page, "Next")
    await page.get_by_label("/thing7").check()
    await press(page, "Add")
    await press(page, "Done")

    await press(page, "From a recipe")
    await page.get_by_role("combobox", name="Service").select_option("dadata")
    await press(page, "Next")
    await page.get_by_role("dialog", name="Which requests").get_by_role("button", name="Add").click()
    await page.get_by_role("dialog").get_by_label("Secret").first.fill("the-key")
    await press(page, "Done")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    text = await draft_of(client)
    assert "/thing7" in text and "/thing6" not in text and "dadata.ru" in text and "# the shop's own id" in text
    assert "abcdef123456" not in text and "the-key" in client.service.vault.values.values()


async def test_a_conversation_becomes_a_scenario_that_stops_a_broken_publication(page, client, api):
    await page.goto("/agents/shop/try")
    await say(page, "482915", "Your order is packed.")
    await press(page, "Make it a scenario")
    await press(page, "Run them all")
    await expect(page.get_by_text("Passed", exact=True)).to_be_visible()

    await page.get_by_role("link", name="Requests").click()
    await page.locator("#field-save-0-1").fill("state")
    await press(page, "Publish")
    await expect(page.get_by_role("dialog")).to_contain_text("Your order is packed.")
    await press(page, "Publish")
    await expect(page.get_by_role("alert")).to_have_text("The scenarios did not pass.")
    assert (await client.service.agents.get("shop")).published == 1 and len(api.received) == 1

    await page.get_by_label("Publish all the same").check()
    await press(page, "Publish")
    await expect(page.locator(".heading")).to_contain_text("Version 2")
    await page.get_by_role("link", name="Versions").click()
    await press(page, "Roll back")
    await press(page, "Roll back")
    await expect(page.locator(".heading")).to_contain_text("Unpublished changes")
    assert (await client.service.agents.get("shop")).published == 1


async def test_the_folded_keys_credentials_and_the_yaml_tab_edit_the_same_file(page, client):
    await page.goto("/agents/shop/auth")
    await press(page, "Add credentials")
    await answer_dialog(page, "crm")
    await page.get_by_label("Kind").select_option("basic")
    await page.get_by_label("User", exact=True).fill("007")
    await page.get_by_role("link", name="Requests").click()
    await page.get_by_text("More settings").click()
    await page.get_by_role("combobox", name="Credentials").select_option("crm")
    await page.get_by_label("Phrase before the request", exact=True).fill("Ask them to wait")
    await page.get_by_label("Phrase before the request: form").select_option("prompt")
    await page.get_by_label("Confirm with the caller: form").select_option("false")
    await page.get_by_label("Phrase on failure: form").select_option("pairs")
    await page.locator("#field-failed_phrase-add").click()
    await type_keys(page, "404\tNo such order.")
    await page.get_by_role("link", name="Results").click()
    await press(page, "Add a result")
    await page.get_by_label("The model judges").check()
    await answer_dialog(page, "happy")
    await page.get_by_label("Question for the model").fill("Was the caller happy?")
    await saved(page)
    definition = parse_agent(await draft_of(client)).definition
    request = definition.requests["STATUS"]
    assert (request.auth, request.confirm, request.phrase.prompt) == ("crm", False, "Ask them to wait")
    assert request.failed_phrase == {"404": "No such order."} and definition.auth["crm"].user == "007"
    assert definition.results["happy"].prompt == "Was the caller happy?"

    await page.get_by_role("link", name="YAML").click()
    async with page.expect_download() as export:
        await press(page, "Download")
    file = await (await export.value).path()
    assert file.read_text() == await draft_of(client)
    await page.get_by_label("YAML").fill("name: [")
    await page.get_by_role("link", name="Instruction").click()
    await expect(page.get_by_text("The file can't be read")).to_be_visible()
    await page.get_by_role("link", name="Agents", exact=True).click()
    await expect(page.get_by_role("button", name="Import a file")).to_be_visible()
    await page.locator("input[type=file]").set_input_files(file)
    await answer_dialog(page, "copy")
    assert (await client.service.agents.get("copy")).draft == file.read_text().replace("name: shop", "name: copy")

    await page.get_by_role("link", name="YAML").click()
    await page.get_by_label("YAML").wait_for()
    await page.locator("input[type=file]").set_input_files(file)
    await press(page, "Replace")
    await press(page, "Change it to copy")
    await expect(page.get_by_text("The file names its agent")).to_have_count(0)
