"""Ready requests for known services. Each is a YAML file in this folder; no code knows a vendor."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from minutka.agent.definition import Language
from minutka.agent.mistakes import Report
from minutka.agent.names import closest
from minutka.agent.source import read_yaml
from minutka.agent.template import refs_in
from minutka.exact_json import Json
from minutka.importing.found import Found, ImportFailed, Operation, Secret
from minutka.importing.messages import Note
from minutka.importing.sources import checked_address

_FOLDER = Path(__file__).parent
_BLANK = re.compile(r"<<(\w+)>>")


@dataclass(frozen=True)
class RecipeField:
    """A value that the author gives when adding the recipe."""

    name: str
    label: str
    example: str
    default: str | None = None
    pattern: str | None = None
    """Without one, the value is an address."""


@dataclass(frozen=True)
class Recipe:
    name: str
    title: str
    summary: str
    fields: list[RecipeField]
    secrets: list[Secret]
    requests: list[str]


def list_recipes(language: Language = "en") -> list[Recipe]:
    return [_recipe(name, _data(name, language)) for name in _names()]


def read_recipe(name: str, values: Mapping[str, str] | None = None, language: Language = "en") -> Found:
    """The recipe completed with the values of its fields, ready for `merge`. Raises ImportFailed."""
    try:
        data = _data(_known(name.lower(), _names()), language)
        recipe = _recipe(name.lower(), data)
        for key in values or {}:
            _known(key, [field.name for field in recipe.fields])
        data = _completed(data, {field.name: _value(field, values or {}) for field in recipe.fields})
    except Note as note:
        raise ImportFailed(note.worded(language)) from None
    operations = [_operation(request, data, recipe) for request in recipe.requests]
    return Found(recipe.name, language, operations, notes=data.get("notes", []))


def _names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def _known(name: str, names: list[str]) -> str:
    if name not in names:
        raise Note("no_such_like", name=name, similar=closest(name, names) or ", ".join(names))
    return name


def _data(name: str, language: Language) -> Json:
    def in_language(node: Json) -> Json:
        if isinstance(node, dict):
            return node[language] if node.keys() == {"en", "ru"} else {key: in_language(node[key]) for key in node}
        return list(map(in_language, node)) if isinstance(node, list) else node

    return in_language(read_yaml((_FOLDER / f"{name}.yaml").read_bytes(), Report(language)))


def _recipe(name: str, data: Json) -> Recipe:
    fields = [RecipeField(key, **keys) for key, keys in data["fields"].items()]
    secrets = [Secret(key, hint) for key, hint in data["secrets"].items()]
    return Recipe(name, data["title"], data["summary"], fields, secrets, list(data["requests"]))


def _value(field: RecipeField, values: Mapping[str, str]) -> str:
    value = values.get(field.name, "").strip() or field.default
    if not value:
        raise Note("field_missing", name=field.name, label=f"{field.label} ({field.example})")
    if field.pattern and not re.fullmatch(field.pattern, value):
        raise Note("field_bad", name=field.name, example=field.example)
    if field.pattern:
        return value
    address = checked_address(value if "://" in value else f"https://{value}")
    # Where the example has no path, a pasted one is a mistake, and may hold a key.
    if field.example.count("/") == 2 and address.count("/") > 2:
        raise Note("field_bad", name=field.name, example=field.example)
    return address


def _completed(node: Json, values: Mapping[str, str]) -> Json:
    """A blank that is a whole value and a number becomes a JSON number."""
    if isinstance(node, dict):
        return {key: _completed(value, values) for key, value in node.items()}
    if isinstance(node, list):
        return [_completed(item, values) for item in node]
    if not isinstance(node, str):
        return node
    text = _BLANK.sub(lambda blank: values[blank[1]], node)
    return int(text) if _BLANK.fullmatch(node) and re.fullmatch(r"-?[0-9]{1,30}", text) else text


def _operation(name: str, data: Json, recipe: Recipe) -> Operation:
    request, declared = data["requests"][name], data.get("variables", {})
    auth = {key: keys for key, keys in data.get("auth", {}).items() if key == request.get("auth")}
    used = {ref.secret or ref.name for ref in refs_in([request, auth])} | request.get("save", {}).keys()
    used |= {ref.name for ref in refs_in([declared[key] for key in used & declared.keys()])}
    variables = {key: keys or {} for key, keys in declared.items() if key in used}
    secrets = [secret for secret in recipe.secrets if secret.name in used]
    return Operation(name, request.get("prompt", ""), request, variables, auth, secrets)
