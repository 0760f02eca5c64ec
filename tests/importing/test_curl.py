"""Imported commands against real curl, on one loopback server."""

import asyncio
import json
import os
import shutil
from dataclasses import replace
from email import message_from_bytes
from urllib.parse import parse_qsl, unquote

import pytest
from support.programs import require

from minutka import Runtime, parse_agent
from minutka.importing import ImportFailed, merge, read_source

KEY = "sk4f9a8b7c6d5e4f3a2b"
COMMANDS = {
    "plain": "curl API/orders/482915",
    "no scheme, joined options": "curl -sSL -XDELETE HOST/orders/007/items/3 | cat",
    "docs": f"""curl -X POST API/v1/bookings?notify=true \\
  -H "Authorization: Bearer {KEY}" \\
  -H "Content-Type: application/json" \\
  -d '{{"phone": "+79161234567", "date": "05.03.2027", "at": "19:30", "id": 7615917337495251231, "sum": 10.50,
        "note": "it'\\''s \\"so\\"\\n", "vip": false, "none": null, "items": [{{"sku": "007"}}, {{"sku": "Я"}}]}}'""",
    "postman": f"""curl --location --request PUT 'API/a?q=two%20words&email=a%40b.co&api_key={KEY}' \\
--header 'X-Api-Key: {KEY}' \\
--header 'Content-Type: application/x-www-form-urlencoded' \\
--data-urlencode 'name=Анна & Co' \\
--data-urlencode 'tags[]=a' --data-urlencode 'tags[]=b'""",
    "postman form": """curl --location 'API/f' --form 'name="Анна \\"A\\""' --form 'n="2"' -F plain=x""",
    "chrome": f"""curl 'API/graphql' \\
  -H 'accept: */*' \\
  -H 'content-type: application/json' \\
  -b 'sid={KEY}; theme=dark' \\
  -H 'sec-ch-ua: "Chromium";v="131", "Not_A Brand";v="24"' \\
  -H 'user-agent: Mozilla/5.0 (X11)' \\
  --data-raw $'{{"query":"{{user{{id}}}}","variables":{{"name":"O\\'Neil \\u00e9\\\\n"}}}}'""",
    "firefox": "curl 'API/s' --compressed -X POST -H 'Accept-Encoding: gzip, deflate' -H 'DNT: 1' --data-raw 'a=1&b='",
    "basic": f"curl -u 'Иван:{KEY}' -A agent/1 -e https://ref.example API/x",
    "key as the user": f"curl API/v1/charges -u {KEY}: -d amount=2000 -d 'metadata[order]=6735'",
    "user in the address": f"curl http://ann:{KEY}@HOST/x",
    "get with data": "curl -G API/s -d limit=5 --data-urlencode 'q=a&b'",
    "query option": "curl API/s?a=1 --url-query 'p=1/2'",
    "json option": """curl --json '["мск сухонская 11"]' API/clean""",
    "json with no type": """curl -d '{"a": 1}' API/x""",
    "odata": "curl -g \"API/odata/Catalog_X?\\$filter=Code%20eq%20'7'&\\$top=1&filter[PHONE]=79161234567&a=1,2\"",
    "xml": f"curl API/soap -H 'Content-Type: text/xml' -d '<a id=\"{{x}}\">\n <password>{KEY}</password></a>'",
    "empty post": "curl -X POST -H 'X-Empty;' API/ping",
    "two keys in a header": f"curl API/x -H 'Authorization: Bearer {KEY}, User u{KEY}'",
    "key in the path": f"curl API/bot123456:{KEY}/sendMessage -d chat_id=-100 -d text=hi",
    "key in an odd header": f"curl API/x -H 'X-Shop-Access: {KEY}'",
    "webhook": f"curl API/rest/1/{KEY}/crm.lead.get?id=5",
}


async def send_imported(text, settings, values=None):
    merged = merge(read_source(text))
    assert KEY not in merged.text
    agent = parse_agent(merged.text)
    assert not [warning for warning in agent.warnings if "read_only" not in warning.message]
    async with Runtime(replace(settings, secrets={each.name: each.value for each in merged.secrets})) as runtime:
        outcome = await runtime.send(agent, merged.requests[0], values)
    assert outcome.ok, outcome.error


def meaning(request):
    """All but the choices that HTTP leaves to a client: its name, optional escapes, JSON's spaces, a boundary."""
    headers = {name.lower(): value for name, value in request.headers.items()}
    kind, body = headers.get("content-type", ""), request.body
    for name in ("content-length", "accept-encoding"):
        headers.pop(name, None)
    if headers["user-agent"].startswith(("curl/", "Minutka")):
        del headers["user-agent"]
    if kind.startswith("multipart"):
        parts = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body).get_payload()
        headers["content-type"], body = "multipart", [(part.items(), part.get_payload(decode=True)) for part in parts]
    elif body.startswith((b"{", b"[")):
        body = json.loads(body, parse_float=lambda digits: ("number", digits))
    elif "urlencoded" in kind:
        body = parse_qsl(body.decode(), keep_blank_values=True)
    return request.method, unquote(request.path), request.query, headers, body


@pytest.mark.parametrize("name", COMMANDS)
async def test_it_sends_what_curl_sends(name, api, settings):
    require(shutil.which("curl"), "curl is not installed: run `apt-get install curl`.")
    command = COMMANDS[name].replace("API/", f"{api.url}/").replace("HOST", f"127.0.0.1:{api.port}")
    environment = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}
    assert await (await asyncio.create_subprocess_exec("bash", "-c", command, env=environment)).wait() == 0
    await send_imported(command, settings)
    by_curl, imported = api.received
    assert meaning(imported) == meaning(by_curl)
    assert imported.target == by_curl.target or name == "query option"


async def test_windows_cmd_as_chrome_writes_it(api, settings):
    body = '^"^{^\\^"name^\\^":^\\^"A ^& B^\\^"^}^"'
    await send_imported(
        f'curl ^"{api.url}/a?x=1^&y=2^" ^\r\n  -H ^"content-type: application/json^" ^\r\n  --data-raw {body}', settings
    )
    assert (api.received[0].target, api.received[0].json) == ("/a?x=1&y=2", {"name": "A & B"})


async def test_a_browser_s_raw_multipart_body_becomes_fields(api, settings):
    part = '--B\\r\\nContent-Disposition: form-data; name="city"\\r\\n\\r\\nOslo\\r\\n--B--\\r\\n'
    command = f"curl {api.url}/f -H 'content-type: multipart/form-data; boundary=B' --data-raw $'{part}'"
    await send_imported(command, settings, {"city": "Riga"})
    assert meaning(api.received[0])[-1] == [([("Content-Disposition", 'form-data; name="city"')], b"Riga")]


def test_samples_become_typed_variables_that_a_conversation_asks_for():
    variables = parse_agent(merge(read_source(COMMANDS["docs"].replace("API", "https://a.example"))).text).variables
    types = {"phone": "phone", "date": "date", "at": "time", "id": "integer", "sum": "number", "sku": "digits"}
    assert {name: variables[name].type for name in types} == types
    assert all(variable.description and variable.default is None for variable in variables.values())


def test_a_copied_idempotency_key_is_not_sent_with_every_booking():
    (operation,) = read_source("curl https://a.example/book -d a=1 -H 'Idempotency-Key: 7'").operations
    assert list(operation.request["headers"]) == ["Content-Type"]
    assert "left out" in operation.notes[0]


@pytest.mark.parametrize(
    ("address", "key"),
    [
        ("/chat/sendMessage/KEY", "d75b3a66374942c5b3c019c698abc2067e151558acbd412345"),
        ("/api/webhooks/123456789012345678/KEY", "aBcD-efGh_1234567890abcdefghijklmnopqrstuvwxyzAB"),
        ("/macros/s/KEY/exec", "AKfycbx-3kf9_a8sdf7as8df7a9sdfAAAbbb123"),
        ("/sms/send?api_id=KEY", "3F2504E0-4F89-11D3-9A0C-0305E82C3301"),
    ],
)
def test_a_key_in_the_address_is_not_taken_for_a_sample(address, key):
    merged = merge(read_source(f"curl https://a.example{address.replace('KEY', key)}"))
    assert [secret.value for secret in merged.secrets] == [key] and key[-8:].lower() not in merged.text.lower()


@pytest.mark.parametrize("last", ["3F2504E0-4F89-11D3-9A0C-0305E82C3301", "red-winter-jacket-size-52-with-a-warm-hood"])
def test_an_id_or_a_title_in_the_path_is_no_secret(last):
    assert not merge(read_source(f"curl https://a.example/items/{last}")).secrets


def test_the_blanks_of_documentation():
    command = """$ curl "https://api.shop.example/users/{id}/orders/:order?d={{day}}&token=YOUR_TOKEN" \\
      -H "X-Api-Key: $SHOP_KEY" -H 'Authorization: Bearer <access token>' --json '{"n": {{count}}}'"""
    found = read_source(command)
    assert list(found.operations[0].variables) == ["user_id", "order", "day", "count"]
    assert {secret.value for secret in merge(found).secrets} == {None}
    assert "{secret.SHOP_KEY}" in merge(found).text


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("-d @body.json", "files are not read"),
        ("-F f=@photo.png", "files are not read"),
        ("--data-urlencode a@file", "files are not read"),
        ("-K options.txt", "files are not read"),
        ("-I", "HEAD"),
        ("–X POST", "typographic dash"),
        ("--digest -u a:b", "--digest"),
        ("-H", "no value"),
        ("-H 'bad name: 1'", "header's name"),
        ("-H Accept: json", "exactly one address"),
    ],
)
def test_one_that_cannot_be_imported_is_named_and_the_rest_go_on(options, reason):
    found = read_source(f"curl https://a.example/one ;\ncurl https://a.example/two {options}")
    assert [operation.name for operation in found.operations] == ["GET_ONE"]
    assert reason in found.skipped[0].reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("curl 'https://a.example", "never closed"),
        ("curl https://a.example -H “A: b”", "typographic"),
        ('curl https://a.example -H "A: $(date)"', "another command"),
        ("curl {{host}}/a", "placeholder"),
        ("wget https://a.example", "neither"),
        ("", "empty"),
        ("curl https://а.example".encode("cp1251"), "UTF-8"),
    ],
)
def test_a_clear_refusal(text, reason):
    with pytest.raises(ImportFailed, match=reason):
        merge(read_source(text))
