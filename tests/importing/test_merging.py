import json

import pytest
from support.command import minutka

from minutka import load_agent, parse_agent
from minutka.agent.rewriting import read_data
from minutka.importing import ImportFailed, merge, read_source

COMMAND = "curl 'https://api.shop.example/orders?phone=79161234567&city=Oslo' -H 'Authorization: Bearer sk-12345'"
AGENT = """\
# The shop's line
name: shop   # keep this
variables:
    phone: {description: Their phone, type: phone}
    city: {default: Riga}
    # more to come

# What it can do
requests:
    GET_ORDERS:
        url: https://other.example/orders  # the old one
        headers: {X-Key: "{secret.SHOP_TOKEN}"}
        prompt: |
            Look.
            # not a comment
instruction: Use GET_ORDERS."""
HEAD = "name: a\ninstruction: b\n"


def is_subsequence(old, new):
    rest = iter(new.splitlines())
    return all(line in rest for line in old.splitlines())


@pytest.mark.parametrize(
    "text", [AGENT, AGENT.replace("\n", "\r\n"), "\ufeff" + AGENT, f"---\n{AGENT}\n# end\n...\n", f"{AGENT}\n\n"]
)
def test_every_line_stays_and_no_name_is_taken_over(text):
    merged = merge(read_source(COMMAND), text)
    agent = parse_agent(merged.text)
    assert is_subsequence(text, merged.text)
    assert "\n# What it can do\nrequests:" in merged.text.replace("\r\n", "\n")
    assert merged.requests == ["GET_ORDERS_2"]
    assert agent.sends["GET_ORDERS_2"] == ["phone", "order_city"]
    # The secret that goes to other.example must not go to the new host too.
    assert [(secret.name, secret.value) for secret in merged.secrets] == [("SHOP_TOKEN_2", "sk-12345")]
    assert agent.definition.auth["shop"].token == "{secret.SHOP_TOKEN_2}"


@pytest.mark.parametrize(
    "text",
    [
        HEAD,
        f"{HEAD}requests:\nvariables: {{}}  # none yet\n",
        f"{HEAD}variables: {{я: , b: {{type: text}},}}\nauth: ~",
        f"{HEAD}variables:\n  x:",
        "{name: a, instruction: b, requests: {}}",
        "",
    ],
)
def test_sections_in_any_layout(text):
    assert parse_agent(merge(read_source(COMMAND), text).text).sends["GET_ORDERS"] == ["phone", "city"]


def test_json_stays_json():
    text = json.dumps({"name": "я", "instruction": "b", "variables": {"x": {}}}, indent=2, ensure_ascii=False)
    assert list(json.loads(merge(read_source(COMMAND), text).text)["variables"]) == ["x", "phone", "city"]


def test_a_second_import_shares_the_credential():
    twice = merge(read_source(COMMAND.replace("orders", "items")), merge(read_source(COMMAND)).text)
    agent = parse_agent(twice.text)
    assert (list(agent.definition.auth), agent.secret_names) == (["shop"], {"SHOP_TOKEN"})


def test_a_section_that_another_shares_by_an_anchor_grows_alone():
    merged = merge(read_source(COMMAND), f"{HEAD}variables: &same\n  x: {{}}  # ours\nresults: *same\n")
    data = read_data(merged.text)
    assert (list(data["variables"]), data["results"]) == (["x", "phone", "city"], {"x": {}})
    assert "# ours" in merged.text


def test_a_section_that_is_not_a_mapping_is_refused():
    with pytest.raises(ImportFailed, match="“variables” can't be added to"):
        merge(read_source(COMMAND), f"{HEAD}variables: [x]\n")


async def test_a_file_in_another_encoding_is_left_as_it_was(tmp_path):
    (file := tmp_path / "agent.yaml").write_bytes(before := "name: a\ninstruction: Привет\n".encode("cp1251"))
    code, output = await minutka("import", "--language", "ru", "--into", file, typed=COMMAND)
    assert (code, file.read_bytes()) == (1, before) and "UTF-8" in output


async def test_the_command(tmp_path):
    file = tmp_path / "agent.yaml"
    file.write_text(AGENT)
    code, output = await minutka("import", "--into", file, typed=COMMAND)
    assert (code, "sk-12345" in output + file.read_text()) == (0, False)
    assert "MINUTKA_SECRET_SHOP_TOKEN_2" in output
    assert "GET_ORDERS_2" in load_agent(file).requests
    before = file.read_text()
    code, output = await minutka("import", "--recipe", "amocrm", "--into", file)
    assert (code, file.read_text()) == (1, before)
    assert "needs address" in output
