"""Adds requests from a cURL command, an OpenAPI document or a recipe to a draft."""

from collections.abc import Collection
from dataclasses import asdict

import msgspec

from minutka import importing
from minutka.agent.definition import Language
from minutka.console.editing.entries import readable
from minutka.console.objections import Objection
from minutka.exact_json import Json
from minutka.importing.naming import numbered


class _Source(msgspec.Struct):
    text: str = ""
    base_url: str = ""
    recipe: str = ""
    values: dict[str, str] = {}
    only: list[str] = []


def recipes(language: Language) -> list[Json]:
    return [asdict(recipe) for recipe in importing.list_recipes(language)]


def offered(body: bytes, language: Language) -> dict[str, Json]:
    found = _found(_source(body), language)
    operations = [
        {"name": one.name, "method": one.method, "url": one.url, "summary": one.summary[:200]}
        for one in found.operations
    ]
    return {"operations": operations, "skipped": [asdict(one) for one in found.skipped]}


def merged(text: str, body: bytes, language: Language, stored_secrets: Collection[str]) -> importing.Merged:
    """A secret of another agent is never reused: a document could be naming it to have it sent elsewhere."""
    readable(text)
    source = _source(body)
    if not source.only:
        raise Objection(422, "Tick at least one request.", "Отметьте хотя бы один запрос.")
    result = importing.merge(_found(source, language).only(source.only), into=text)
    text_after, secrets = result.text, []
    for secret in result.secrets:
        name, placeholder = secret.name, f"{{secret.{secret.name}}}"
        if name in stored_secrets and placeholder not in text:
            names = numbered(secret.name)
            name = next(one for one in names if one not in stored_secrets and f"{{secret.{one}}}" not in text_after)
            text_after = text_after.replace(placeholder, f"{{secret.{name}}}")
        if name not in stored_secrets:
            secrets.append(importing.Secret(name, secret.hint, secret.value))
    return importing.Merged(text_after, result.requests, secrets, result.notes)


def _source(body: bytes) -> _Source:
    try:
        return msgspec.json.decode(body, type=_Source)
    except (msgspec.DecodeError, RecursionError):
        raise Objection(422, "This is not text that can be read.", "Этот текст не удаётся прочитать.") from None


def _found(source: _Source, language: Language) -> importing.Found:
    if source.recipe:
        return importing.read_recipe(source.recipe, source.values, language)
    return importing.read_source(source.text, base_url=source.base_url or None, language=language)
