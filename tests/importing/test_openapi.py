import json
from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from minutka import Runtime, parse_agent
from minutka.importing import ImportFailed, merge, read_source

SHOP = """
openapi: 3.0.3
info: {title: Shop API}
servers:
  - {url: "https://{region}.shop.example/v1", variables: {region: {default: eu}}}
security: [{key: []}]
paths:
  /orders/{id}:
    parameters:
      - {name: id, in: path, required: true, description: "As in {secret.OTHER}", schema: {type: integer}}
    get:
      operationId: getOrder
      parameters:
        - {name: fields, in: query, schema: {type: array, items: {type: string}}}
        - {name: filter, in: query, style: deepObject, schema: {properties: {paid: {type: boolean}}}}
      responses: {200: {content: {application/json: {schema: {$ref: "other.yaml#/Order"}}}}}
    head: {}
  /customers/{id}/orders:
    post:
      summary: Place an order
      security: [{machine: [write]}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
  /photos:
    post: {requestBody: {content: {multipart/form-data: {schema: {required: [f], properties: {f: {format: binary}}}}}}}
    put: {requestBody: {$ref: "body.yaml"}}
    patch: {requestBody: {$ref: "#/nowhere"}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Api-Key}
    machine: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}
  schemas:
    Order:
      allOf:
        - required: [day, lines, gift, number]
          properties:
            number: {type: integer, readOnly: true}
            day: {type: string, format: date}
            gift: {type: string, enum: [yes, no]}
            lines: {type: array, items: {required: [count], properties: {count: {type: integer}}}}
        - properties:
            replaces: {$ref: "#/components/schemas/Order"}
            address: {properties: {city: {type: string}}}
"""
SWAGGER = """
swagger: "2.0"
host: old.example
basePath: /api
securityDefinitions: {login: {type: basic}}
security: [{login: []}]
paths:
  /notes:
    post:
      parameters:
        - {name: text, in: formData, required: true, type: string}
        - {name: count, in: formData, type: integer}
        - {name: ids, in: query, required: true, type: array, items: {type: integer}}
    put:
      parameters: [{name: body, in: body, schema: {required: [n], properties: {n: {type: number}}}}]
"""


@pytest.fixture
def send_from(api, settings):
    async def sent(document, name, values):
        merged = merge(read_source(document, base_url=api.url))
        async with Runtime(replace(settings, secrets={each.name: "s3cret" for each in merged.secrets})) as runtime:
            outcome = await runtime.send(parse_agent(merged.text), name, values)
        assert outcome.ok, outcome.error
        return api.received[-1]

    return sent


def test_what_cannot_be_imported_is_named_and_the_rest_pass_the_check():
    found = read_source(SHOP)
    assert [(each.name, each.url.partition("/v1")[0]) for each in found.operations] == [
        ("GET_ORDER", "https://eu.shop.example"),
        ("POST_CUSTOMERS_ORDERS", "https://eu.shop.example"),
    ]
    for skipped, reason in zip(found.skipped, ["HEAD", "a file", "never read", "leads nowhere"], strict=True):
        assert reason in skipped.reason
    agent = parse_agent(merge(found).text)
    assert not agent.warnings
    assert agent.secret_names == {"SHOP_API_KEY", "SHOP_CLIENT_ID", "SHOP_CLIENT_SECRET"}
    assert (agent.variables["order_id"].type, agent.variables["gift"].choices) == ("integer", ["yes", "no"])
    assert "customer_id" in agent.variables


async def test_optional_parameters_are_sent_only_with_a_value(send_from):
    bare = await send_from(SHOP, "GET_ORDER", {"order_id": 7})
    assert (bare.target, bare.headers["X-Api-Key"]) == ("/v1/orders/7", "s3cret")
    full = await send_from(SHOP, "GET_ORDER", {"order_id": 7, "fields": ["a", "b"], "paid": False})
    assert full.query == [("fields", "a"), ("fields", "b"), ("filter[paid]", "false")]


async def test_a_circular_body_with_oauth(send_from, api):
    api.answers["/token"] = {"access_token": "granted"}
    sent = await send_from(
        SHOP, "POST_CUSTOMERS_ORDERS", {"customer_id": "c1", "day": "2027-03-05", "gift": "no", "lines_count": 2}
    )
    assert sent.json == {"day": "2027-03-05", "gift": "no", "lines": [{"count": 2}]}
    assert sent.headers["Authorization"] == "Bearer granted"


async def test_swagger_2(send_from):
    form = await send_from(SWAGGER, "POST_NOTES", {"text": "a&b", "ids": "1,2"})
    assert (form.path, form.query, form.body) == ("/api/notes", [("ids", "1,2")], b"text=a%26b")
    assert form.headers["Authorization"] == "Basic czNjcmV0OnMzY3JldA=="
    assert (await send_from(SWAGGER, "PUT_NOTES", {"n": 1.5})).json == {"n": 1.5}


def test_a_reference_is_never_fetched_or_read(api, tmp_path):
    (tmp_path / "body.json").write_text('{"content": {"application/json": {}}}')
    for ref in (f"{api.url}/body.json", str(tmp_path / "body.json"), (tmp_path / "body.json").as_uri()):
        assert "never read" in read_source(SHOP.replace("body.yaml", ref)).skipped[2].reason
    assert not api.received


def test_choosing():
    found = read_source(SHOP)
    assert merge(found.only(["post_*"])).requests == ["POST_CUSTOMERS_ORDERS"]
    for name, reason in (("GET_ORDR", "Did you mean “GET_ORDER”"), ("POST_PHOTOS", "needs a file")):
        with pytest.raises(ImportFailed, match=reason):
            found.only([name])


def document_of(count, schema, schemas=None):
    post = {"post": {"requestBody": {"content": {"application/json": {"schema": schema}}}}}
    return json.dumps({"openapi": "3.1.0", "paths": {f"/thing{n}": post for n in range(count)}, "x": schemas})


def test_a_document_too_big_for_one_agent_loses_only_its_optional_values():
    fields = {f"field_{n}_{'long' * 10}": {"type": "string"} for n in range(30)}
    merged = merge(read_source(document_of(300, {"properties": fields | {"a": {}}, "required": ["a"]})))
    assert len(parse_agent(merged.text).requests) == 300
    assert "Optional parameters are left out" in merged.notes[0]


def test_schemas_that_multiply_are_refused():
    levels = [
        {"required": list("abcdefgh"), "properties": {k: {"$ref": f"#/x/{n + 1}"} for k in "abcdefgh"}}
        for n in range(20)
    ]
    found = read_source(document_of(1, {"$ref": "#/x/0"}, [*levels, {}]))
    assert "required values" in found.skipped[0].reason
    with pytest.raises(ImportFailed, match=r"deeper|depth"):
        read_source("openapi: 3.0.0\npaths: " + "[" * 100_000)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


SOUND = [json.dumps(yaml.load(text, yaml.CSafeLoader)) for text in (SHOP, SWAGGER)]
ODD = [None, 7, True, "", "{x}", "//[", "a\nb", [], [[]], [None], {}, {"$ref": "#"}, {"a": {}}, {"type": ["null"]}]


@hypothesis_settings(max_examples=300, deadline=None)
@given(st.sampled_from(SOUND), st.integers(0, 1000), st.sampled_from(ODD))
def test_a_damaged_document_gives_a_sound_agent_or_a_reason(text, index, odd):
    document = json.loads(text)
    node, key = (every := list(places(document)))[index % len(every)]
    node[key] = odd
    try:
        merged = merge(read_source(json.dumps(document)))
    except ImportFailed as failed:
        assert str(failed)
    else:
        assert list(parse_agent(merged.text).requests) == merged.requests


PLAIN = "openapi: 3.0.0\npaths:\n  /a:\n    get:\n      parameters: [{name: city, in: query, required: TRUE}]\n"


def test_a_boolean_in_capitals_is_a_boolean():
    assert "default" not in read_source(PLAIN).operations[0].variables["city"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(PLAIN.replace("  /a", "\t/a"), "line 3.*tab"), (f"```yaml\n{PLAIN}```", "line 1.*```"), (" \n", "empty")],
)
def test_a_document_that_was_spoilt_in_copying_is_refused_with_the_cause(text, cause):
    with pytest.raises(ImportFailed, match=cause):
        read_source(text)
