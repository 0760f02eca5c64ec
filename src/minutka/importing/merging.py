"""Writes operations into an agent, new or existing, under names that clash with nothing in it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from minutka.agent.definition import Language
from minutka.agent.mistakes import Flaw, Report
from minutka.agent.rewriting import rewrite
from minutka.agent.source import MAX_BYTES, read_yaml
from minutka.agent.template import Ref, fill, refs_in, whole_ref
from minutka.agent.writing import write_yaml
from minutka.errors import AgentError
from minutka.exact_json import Json, as_text, dumps
from minutka.importing.found import Found, ImportFailed, Operation, Secret
from minutka.importing.messages import Note
from minutka.importing.naming import id_name, numbered, snake, unused, variable_name

_SECTIONS = ("auth", "variables", "requests")
_ONE_PER_CALLER = ("phone", "email")


@dataclass(frozen=True)
class Merged:
    text: str
    requests: list[str]
    """The added requests' names in the agent."""
    secrets: list[Secret]
    """What the author has to set, by the names that the agent uses."""
    notes: list[str]


def merge(found: Found, into: str | None = None) -> Merged:
    """Raises ImportFailed, or AgentError if `into` is not YAML. Without `into`, it makes a whole agent."""
    try:
        if not found.operations:
            raise Note("nothing")
        if merged := _merge(found, into):
            return merged
        lean = replace(found, operations=list(map(_without_optional, found.operations)))
        if merged := _merge(lean, into):
            return replace(merged, notes=[Note("lean").worded(found.language), *merged.notes])
        raise Note("too_many", count=len(found.operations))
    except Note as note:
        reasons = [f"{skipped.name}: {skipped.reason}" for skipped in found.skipped if not found.operations]
        raise ImportFailed("\n".join([*reasons, note.worded(found.language)])) from None


def _fits(text: str) -> bool:
    return len(text.encode()) <= MAX_BYTES


def _keys_in(text: str, language: Language) -> dict[str, Json]:
    """Raises AgentError if it is not YAML; other mistakes are the author's to fix later."""
    report = Report(language)
    try:
        keys: dict[str, Json] = read_yaml(text.encode(errors="replace"), report)
    except Flaw as flaw:
        report.error((), flaw)
    if report.errors:
        raise AgentError("agent", report.worded(report.errors))
    return keys


def _merge(found: Found, into: str | None) -> Merged | None:
    """None if the agent would be too large."""
    existing = _keys_in(into, found.language) if into and into.strip() else {}
    additions = _Additions(existing)
    named = {additions.add(operation): operation for operation in found.operations}
    if not _fits(dumps(additions.new)):
        return None
    notes = [*found.notes, *(f"{name}: {note}" for name, operation in named.items() for note in operation.notes)]
    grown = {section: (existing.get(section) or {}) | new for section, new in additions.new.items() if new}
    if into and existing:
        text = rewrite(into, existing | grown)
        if idle := [name for name, operation in named.items() if "run" not in operation.request]:
            notes.append(Note("name_them", names=", ".join(idle)).worded(found.language))
    else:
        lines = [Note("instruction").worded(found.language), *(f"- {name}" for name in named)]
        head = {"name": found.title, "language": found.language, "instruction": "\n".join(lines) + "\n"}
        text = write_yaml(head | grown)
    return Merged(text, list(named), list(additions.secrets.values()), notes) if _fits(text) else None


class _Additions:
    def __init__(self, existing: dict[str, Json]) -> None:
        for section in (section for section in _SECTIONS if not isinstance(existing.get(section) or {}, dict)):
            raise Note("uneditable", section=section)
        self.new: dict[str, dict[str, Json]] = {section: {} for section in _SECTIONS}
        self.secrets: dict[str, Secret] = {}
        self._all = {section: dict(existing.get(section) or {}) for section in _SECTIONS}
        self._alike: dict[tuple[str, str], str] = {}
        self._hosts: dict[str, set[str]] = defaultdict(set)
        self._saved: set[str] = set()
        for request in (request for request in self._all["requests"].values() if isinstance(request, dict)):
            self._saved |= request["save"].keys() if isinstance(request.get("save"), dict) else set()
            auth = self._all["auth"].get(as_text(request.get("auth")))
            for ref in refs_in([request, auth]):
                self._hosts[ref.path] |= _hosts(request, auth)

    def add(self, operation: Operation) -> str:
        names = {f"secret.{each.name}": f"secret.{self._secret(each, operation)}" for each in operation.secrets}
        for name, keys in operation.variables.items():
            names[name] = self._variable(name, _renamed(keys, names), operation)
        request = _renamed(operation.request, names)
        if "save" in request:
            request["save"] = {names.get(name, name): path for name, path in request["save"].items()}
        for name, keys in operation.auth.items():
            keys = _renamed(keys, names)
            request["auth"] = self._enter("auth", numbered(name), keys, lambda _, other, keys=keys: other == keys)
        name = unused(operation.name, self._all["requests"])
        self._all["requests"][name] = self.new["requests"][name] = request
        return name

    def _secret(self, secret: Secret, operation: Operation) -> str:
        """A secret that the agent already sends elsewhere is not reused: a document could be naming it to steal it."""
        hosts = _hosts(operation.request, next(iter(operation.auth.values()), None))
        for name in numbered(secret.name):
            known = self._hosts.get(f"secret.{name}")
            if (not known or hosts <= known) and self.secrets.get(name, secret).value == secret.value:
                break
        self.secrets[name] = replace(secret, name=name)
        return name

    def _variable(self, name: str, keys: dict[str, Json], operation: Operation) -> str:
        def is_same(candidate: str, other: Json) -> bool:
            if other == keys:
                return True
            personal = keys.get("type") in _ONE_PER_CALLER and isinstance(other, dict) and "default" not in keys
            return personal and other.get("type") == keys["type"] and candidate not in self._saved

        def candidates() -> Iterator[str]:
            yield name
            yield variable_name(id_name(urlsplit(operation.url).path, name))
            yield from numbered(variable_name(f"{snake(operation.name)[:40]}_{name}"))

        if (identity := (name, dumps(keys))) not in self._alike:
            free = (each for each in candidates() if each in self._all["variables"] or each not in self._saved)
            self._alike[identity] = self._enter("variables", free, keys, is_same)
        return self._alike[identity]

    def _enter(self, section: str, names: Iterator[str], keys: Json, is_same: Callable[..., bool]) -> str:
        entries = self._all[section]
        name = next(name for name in names if name not in entries or is_same(name, entries[name]))
        if name not in entries:
            entries[name] = self.new[section][name] = keys
        return name


def _hosts(request: dict[str, Json], auth: Json) -> set[str]:
    urls = [request.get("url"), auth.get("token_url") if isinstance(auth, dict) else None]
    return {"/".join(url.lower().partition("?")[0].split("/")[:3]) for url in urls if isinstance(url, str)}


def _renamed(node: Json, names: Mapping[str, str]) -> Json:
    def placeholder(ref: Ref) -> str:
        return str(Ref(names.get(ref.path) or ".".join([names.get(ref.name, ref.name), *ref.fields])))

    if isinstance(node, dict):
        return {fill(key, placeholder): _renamed(value, names) for key, value in node.items()}
    if isinstance(node, list):
        return [_renamed(item, names) for item in node]
    return fill(node, placeholder) if isinstance(node, str) else node


def _without_optional(operation: Operation) -> Operation:
    optional = {name for name, keys in operation.variables.items() if keys.get("default") == ""}

    def goes(node: Json) -> bool:
        if node and isinstance(node, dict | list):
            return all(map(goes, node.values() if isinstance(node, dict) else node))
        return isinstance(node, str) and (ref := whole_ref(node)) is not None and ref.path in optional

    def kept(node: Json) -> Json:
        if isinstance(node, dict):
            return {key: kept(value) for key, value in node.items() if not goes(value)}
        return [kept(item) for item in node if not goes(item)] if isinstance(node, list) else node

    request = {key: value for key, value in kept(operation.request).items() if key != "omit_empty"}
    variables = {name: keys for name, keys in operation.variables.items() if name not in optional}
    return replace(operation, request=request, variables=variables, notes=[])
