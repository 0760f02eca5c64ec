"""Renames a variable, a request, a result or a set of credentials, along with every use."""

import re
from collections.abc import Callable, Iterator

from minutka.agent.template import PLACEHOLDER
from minutka.console.editing.entries import entries_of
from minutka.exact_json import Json

_QUOTED = r"«[^«»\n]*»|“[^“”\n]*”|\"[^\"\n]*\""
_STEP = re.compile(r"\s*(\d+[.)]|[-*•—])")
_CALLED_A_VARIABLE = re.compile(r"(переменн\w+|variable)\s+$", re.IGNORECASE)


def renamed(data: dict[str, Json], section: str, old: str, new: str) -> dict[str, Json]:
    if section in ("variables", "results"):
        prefix = "result." if section == "results" else ""
        data = _in_strings(data, lambda text: _in_placeholders(text, prefix + old, prefix + new))
    if old in entries_of(data, section):
        data[section] = _with_key(data[section], old, new)
    for request in _mappings(data, "requests"):
        if section == "variables" and isinstance(request.get("save"), dict):
            request["save"] = _with_key(request["save"], old, new)
        if section == "auth" and request.get("auth") == old:
            request["auth"] = new
    if section in ("variables", "requests"):
        for holder, key, is_about_data in _prompts(data):
            lines = holder[key].split("\n")
            holder[key] = "\n".join(_in_prose(line, old, new, section == "requests", is_about_data) for line in lines)
    return data


def _mappings(data: dict[str, Json], section: str) -> list[dict[str, Json]]:
    return [entry for entry in entries_of(data, section).values() if isinstance(entry, dict)]


def _with_key(mapping: dict[str, Json], old: str, new: str) -> dict[str, Json]:
    return {new if key == old else key: value for key, value in mapping.items()}


def _in_strings(value: Json, change: Callable[[str], str]) -> Json:
    if isinstance(value, dict):
        return {change(key): _in_strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_in_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _in_placeholders(text: str, old: str, new: str) -> str:
    return PLACEHOLDER.sub(
        lambda found: f"{{{new}{found[1][len(old) :]}}}" if f"{found[1]}.".startswith(f"{old}.") else found[0], text
    )


def _prompts(data: dict[str, Json]) -> Iterator[tuple[dict[str, Json], str, bool]]:
    """Where a bare name can stand, and whether that whole text is about what to send and to keep."""
    requests = _mappings(data, "requests")
    phrases = [request.get(key) for request in requests for key in ("phrase", "delayed_phrase")]
    places = [(data, "instruction", False), *((request, "prompt", True) for request in requests)]
    places += [(variable, "description", False) for variable in _mappings(data, "variables")]
    places += [(one, "prompt", False) for one in (*phrases, *_mappings(data, "results")) if isinstance(one, dict)]
    return ((holder, key, about) for holder, key, about in places if isinstance(holder.get(key), str))


def _in_prose(line: str, old: str, new: str, is_request: bool, is_about_data: bool) -> str:
    """A variable named with an ordinary word, such as `order`, is left where the word is just prose or speech."""
    is_ordinary = not is_request and old.isalpha() and old.islower()
    names_it = not is_ordinary or is_about_data or bool(_STEP.match(line))

    def replaced(found: re.Match[str]) -> str:
        if found["name"]:
            return new if names_it or _CALLED_A_VARIABLE.search(line[: found.start()][-30:]) else old
        if found["quoted"] and (is_request or found[0][1:-1] == old):
            return found[0][0] + _in_prose(found[0][1:-1], old, new, is_request, True) + found[0][-1]
        return found[0]

    name = rf"(?<!\w)(?<!\w-)(?P<name>{re.escape(old)})(?!-?\w)"
    return re.sub(rf"\{{[^{{}}\s]*\}}|(?P<quoted>{_QUOTED})|{name}", replaced, line)
