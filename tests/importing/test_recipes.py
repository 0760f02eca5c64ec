"""Each recipe on a stand-in that refuses what its service would refuse."""

import gzip
import json
import re
from base64 import b64encode
from dataclasses import replace
from urllib.parse import unquote

import pytest
from support.api import Answer
from support.talking import tell, whole

from minutka import Runtime, parse_agent
from minutka.importing import ImportFailed, list_recipes, merge, read_recipe

PHONE, STRANGER = "79161234567", "79160000000"
LEAD = {"phone": PHONE, "caller_name": "Анна", "topic": 'Про "диван"'}
REFUSED = Answer({"error": "refused"}, 400)
SECRETS = {secret.name: f"key-of-{secret.name}" for recipe in list_recipes() for secret in recipe.secrets}
SECRETS["ONEC_USER"] = "Администратор"


@pytest.fixture
async def runtime(settings):
    async with Runtime(replace(settings, secrets=SECRETS)) as opened:
        yield opened


@pytest.fixture
def connect(api, runtime):
    def connected(recipe, service, **values):
        api.answer = lambda request: answer if isinstance(answer := service(request), Answer) else Answer(answer)
        agent = parse_agent(merge(read_recipe(recipe, {"address": api.url, **values})).text)

        async def saved(request, **given):
            outcome = await runtime.send(agent, request, given)
            assert outcome.ok, outcome.error
            return outcome.saved

        return saved

    return connected


@pytest.mark.parametrize("language", ["en", "ru"])
def test_all_recipes_fit_into_one_agent_with_no_warning(language):
    text = None
    for recipe in list_recipes(language):
        found = read_recipe(recipe.name, {field.name: field.example for field in recipe.fields}, language)
        assert not parse_agent(merge(found).text).warnings
        text = merge(found, text).text
    assert parse_agent(text).secret_names == SECRETS.keys()


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("bitrix", {}, "bitrix24"),
        ("bitrix24", {"address": "https://a.example/rest/1/key", "user": "1"}, "must look like"),
        ("yclients", {"company": "{secret.X}"}, "must look like"),
        ("yclients", {"compani": "1"}, "company"),
    ],
)
def test_bad_values(name, values, reason):
    with pytest.raises(ImportFailed, match=reason):
        read_recipe(name, values)


def bitrix24(request):
    method, query = request.path.removeprefix("/rest/7/key-of-BITRIX24_KEY/"), request.query
    if method == "crm.duplicate.findbycomm" and ("type", "PHONE") in query:
        return {"result": {"CONTACT": [275]} if ("values[]", f"+{PHONE}") in query else []}
    if method == "crm.item.get" and dict(query) == {"entityTypeId": "3", "id": "275"}:
        return {"result": {"item": {"id": 275, "name": "Анна"}}}
    if method == "crm.item.add" and request.json["entityTypeId"] == 1:
        return {"result": {"item": {"id": 9}}} if request.json["fields"]["fm"][0]["value"] == f"+{PHONE}" else REFUSED
    return REFUSED


async def test_bitrix24(connect):
    send = connect("bitrix24", bitrix24, user="7")
    assert await send("FIND_CONTACT", phone=PHONE) == {"contact_id": 275}
    assert await send("FIND_CONTACT", phone=STRANGER) == {}
    assert await send("GET_CONTACT", contact_id=275) == {"contact_name": "Анна"}
    assert await send("CREATE_LEAD", **LEAD) == {"lead_id": 9}


def amocrm(request):
    if request.headers["Authorization"] != "Bearer key-of-AMOCRM_TOKEN":
        return Answer(status=401)
    if request.path == "/api/v4/leads/complex":
        field = request.json[0]["_embedded"]["contacts"][0]["custom_fields_values"][0]
        return [{"id": 54886, "contact_id": 1}] if field["field_code"] == "PHONE" and field["values"] else REFUSED
    if request.path != "/api/v4/contacts" or dict(request.query)["query"] != PHONE:
        return Answer(status=204)
    fields = [
        {"field_code": code, "values": [{"value": value}]} for code, value in (("PHONE", PHONE), ("EMAIL", "a@b.ru"))
    ]
    contact = {"id": 3, "name": "Анна", "custom_fields_values": fields}
    return Answer({"_embedded": {"contacts": [contact]}}, headers={"Content-Type": "application/hal+json"})


async def test_amocrm(connect):
    send = connect("amocrm", amocrm)
    assert await send("FIND_CONTACT", phone=PHONE) == {
        "contact_id": 3,
        "contact_name": "Анна",
        "contact_email": "a@b.ru",
    }
    assert await send("FIND_CONTACT", phone=STRANGER) == {}
    assert await send("CREATE_DEAL", **LEAD) == {"deal_id": 54886}


def yclients(request):
    keys = "Bearer key-of-YCLIENTS_PARTNER_TOKEN, User key-of-YCLIENTS_USER_TOKEN"
    if (request.headers["Authorization"], request.headers["Accept"]) != (keys, "application/vnd.yclients.v2+json"):
        return REFUSED
    visit = {"id": 1, "services": [12], "staff_id": 5, "datetime": "2030-03-05T12:00:00+03:00"}
    match request.path.removeprefix("/api/v1/"), request.query:
        case "book_services/45", []:
            return {"data": {"services": [{"id": 11, "title": "Маникюр"}, {"id": 12, "title": "Стрижка"}]}}
        case "book_staff/45", [("service_ids[]", "12")]:
            names = ("Вера", "Ольга", "Ирина")
            return {"data": [{"id": id, "name": name, "bookable": id > 4} for id, name in enumerate(names, 4)]}
        case "book_times/45/5/2030-03-05", [("service_ids[]", "12")]:
            return {"data": [{"time": at, "datetime": f"2030-03-05T{at}:00+03:00"} for at in ("10:00", "12:00")]}
        case "book_record/45", [] if request.json["appointments"] == [visit] and "email" in request.json:
            return Answer({"data": [{"id": 1, "record_id": 77}]}, 201)
    return REFUSED


async def test_yclients_in_a_conversation(connect, api, runtime):
    connect("yclients", yclients, company="45")
    steps = ["LIST_SERVICES", "LIST_STAFF", "LIST_TIMES", "BOOK_VISIT"]
    head = "name: салон\nmode: steps\nlanguage: ru\ninstruction: |\n"
    head += "".join(f"  {number}. Вызвать {step}.\n" for number, step in enumerate(steps, 1))
    text = merge(read_recipe("yclients", {"address": api.url, "company": "45"}, "ru"), head).text
    call = runtime.conversation(parse_agent(text), {"day": "2030-03-05", "caller_name": "Анна", "phone": PHONE})
    await whole(call.start())
    offer = await tell(call, "стрижка")
    assert ("Ольга" in offer.text, "Вера" in offer.text) == (True, False)
    await tell(call, "Ольга", "в двенадцать", "да")
    assert call.variables["record_id"] == 77


def one_c(request):
    query, pair = dict(request.query), b64encode("Администратор:key-of-ONEC_PASSWORD".encode()).decode()
    condition = re.fullmatch(r"(\w+) eq '((?:[^']|'')*)' and DeletionMark eq false", query["$filter"])
    if request.headers["Authorization"] != f"Basic {pair}" or query["$format"] != "json" or not condition:
        return REFUSED
    rows = {
        ("Document_ЗаказКлиента", "Number", "ТД''7"): [{"Статус": "Закрыт", "СуммаДокумента": 1500}],
        ("Catalog_Контрагенты", "ИНН", "0274062111"): [{"Description": "Ромашка"}],
    }
    entity = unquote(request.path).removeprefix("/base/odata/standard.odata/")
    return {"odata.metadata": "", "value": [] if "+" in request.target else rows.get((entity, *condition.groups()), [])}


async def test_1c(connect, api):
    send = connect("1c", one_c, address=f"{api.url}/base/")
    assert await send("FIND_ORDER", order_number="ТД'7") == {"order_status": "Закрыт", "order_total": 1500}
    assert await send("FIND_ORDER", order_number="' or Number ne '") == {}
    assert await send("FIND_COUNTERPARTY", inn="0274062111") == {"counterparty": "Ромашка"}


def moysklad(request):
    headers, conditions = request.headers, re.split(r"(?<!\\);", dict(request.query)["filter"])
    if "gzip" not in headers["Accept-Encoding"] or headers["Accept"] != "application/json;charset=utf-8":
        return Answer(status=415)
    if headers["Authorization"] != "Bearer key-of-MOYSKLAD_TOKEN" or len(conditions) > 1:
        return REFUSED
    expands = ("expand", "state") in request.query and int(dict(request.query)["limit"]) <= 100
    rows = {
        ("customerorder", "name=00042"): {"sum": 150000.0, "state": {"name": "Собран"} if expands else {}},
        ("product", "name~чай\\;кофе"): {"name": "Набор", "salePrices": [{"value": 19999.0}]},
    }
    row = rows[request.path.removeprefix("/api/remap/1.2/entity/"), conditions[0]]
    return Answer(gzip.compress(json.dumps({"rows": [row]}).encode()), headers={"Content-Encoding": "gzip"})


async def test_moysklad(connect):
    send = connect("moysklad", moysklad)
    assert await send("FIND_ORDER", order_number="00042") == {"order_status": "Собран", "order_total": 1500}
    assert await send("FIND_PRODUCT", product="чай;кофе") == {"found_product": "Набор", "price": 199.99}


def dadata(request):
    if request.headers["Authorization"] != "Token key-of-DADATA_TOKEN":
        return Answer(status=403)
    if request.path == "/api/v1/clean/address" and request.headers["X-Secret"] == "key-of-DADATA_SECRET":
        return [{"result": "г Москва", "postal_code": "101000"}] if request.json == ["мск"] else REFUSED
    is_party = request.path == "/suggestions/api/4_1/rs/findById/party" and request.json["query"] == "0274062111"
    return {"suggestions": [{"value": "ООО Ромашка"}]} if is_party else REFUSED


async def test_dadata(connect, api):
    send = connect("dadata", dadata, cleaner=api.url)
    assert await send("CLEAN_ADDRESS", address="мск") == {"clean_address": "г Москва", "postal_code": "101000"}
    assert await send("FIND_COMPANY", inn="0274062111") == {"company": "ООО Ромашка"}


async def test_telegram_is_told_even_of_a_call_in_which_nothing_was_said(api, runtime):
    text = merge(
        read_recipe("telegram", {"address": api.url, "chat": "-1001234567890"}), "name: a\ninstruction: b"
    ).text
    ending = await whole(runtime.conversation(parse_agent(text)).finish())
    (message,) = api.to("/botkey-of-TELEGRAM_TOKEN/sendMessage")
    assert message.json["chat_id"] == -1001234567890
    assert "ended (hangup)" in message.json["text"]
    assert "key-of" not in str(ending)
