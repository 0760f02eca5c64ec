"""Finds the entries of a draft, whose data can have any mistake."""

from minutka.agent.names import is_name
from minutka.agent.rewriting import read_data
from minutka.console.editing.fields import TEMPLATE
from minutka.console.objections import Objection
from minutka.exact_json import Json


def readable(text: str) -> dict[str, Json]:
    if (data := read_data(text)) is None:
        raise Objection(422, "Fix the file on the YAML tab first.", "Сначала исправьте файл на вкладке YAML.")
    return data


def entries_of(data: dict[str, Json], section: str) -> dict[str, Json]:
    entries = data.get(section)
    return entries if isinstance(entries, dict) else {}


def names_in(data: dict[str, Json], section: str) -> list[str]:
    """A variable that only `save` names is declared by that."""
    requests = entries_of(data, "requests").values() if section == "variables" else ()
    saved = [name for request in requests if isinstance(request, dict) for name in entries_of(request, "save")]
    return list(dict.fromkeys([*entries_of(data, section), *filter(is_name, saved)]))


def keys_of(section: str, entry: Json) -> dict[str, Json]:
    return entry if isinstance(entry, dict) else {TEMPLATE: entry} if section == "results" else {}
