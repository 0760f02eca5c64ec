"""All that the editor shows of a draft: its fields, its mistakes and the steps that were understood."""

from dataclasses import asdict
from difflib import unified_diff
from itertools import islice

from minutka.agent.loading import parse_agent
from minutka.agent.plan.describe import describe_plan
from minutka.agent.rewriting import read_data
from minutka.agent.template import CALL_FACTS, refs_in
from minutka.console.editing.entries import entries_of, keys_of, names_in
from minutka.console.editing.fields import AGENT, FIELDS, SECTIONS
from minutka.console.editing.forms import to_form
from minutka.console.editing.suites import suite_view
from minutka.console.editing.tokens import pasted_tokens
from minutka.errors import AgentError, Mistake
from minutka.exact_json import Json, as_text

SENT_KEYS = ("url", "params", "headers", "body", "form", "text_body")
_MOST_MISTAKES = 300


def view_of(text: str, scenarios: str = "") -> dict[str, Json]:
    """`entries` is None while the text can't be read, and then only the text can be edited."""
    data, agent = read_data(text), None
    view: dict[str, Json] = {"text": text, "entries": None, "steps": None, "plan_problem": "", "warnings": []}
    try:
        agent = parse_agent(text)
    except AgentError as error:
        view["mistakes"] = [_placed(mistake, data or {}) for mistake in error.mistakes[:_MOST_MISTAKES]]
    else:
        warnings = [_placed(warning, data or {}) for warning in agent.warnings[:_MOST_MISTAKES]]
        view |= {
            "mistakes": [],
            "warnings": warnings,
            "steps": describe_plan(agent),
            "plan_problem": agent.plan_problem,
        }
    view["scenarios"] = suite_view(scenarios, agent)
    return view if data is None else view | _fields(data)


def name_in(text: str) -> str | None:
    name = (read_data(text) or {}).get("name")
    return None if name is None else as_text(name)


def difference(before: str, after: str) -> list[str]:
    """Lines that start with `+`, `-`, a space, or `@` between parts."""
    return list(islice(unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=2), 3, 5000))


def sample_names(request: Json) -> list[str]:
    """The placeholders that a trial of this request needs values for."""
    used = refs_in([request.get(key) for key in SENT_KEYS]) if isinstance(request, dict) else []
    return list(
        dict.fromkeys(ref.path for ref in used if not (ref.secret or ref.name == "now" or ref.path == "call.id"))
    )


def _fields(data: dict[str, Json]) -> dict[str, Json]:
    entries = {AGENT: [{"name": "", "fields": _forms(AGENT, data)}]}
    for section in SECTIONS:
        own = entries_of(data, section)
        entries[section] = [{"name": one, "fields": _forms(section, own.get(one))} for one in names_in(data, section)]
    for entry in entries["requests"]:
        entry["samples"] = sample_names(data["requests"][entry["name"]])
    results = [f"result.{name}" for name in names_in(data, "results")]
    return {
        "entries": entries,
        "file_name": as_text(data.get("name") or ""),
        "built_in": CALL_FACTS,
        "at_end": ["call.end_reason", *results],
        "tokens": [asdict(token) for token in pasted_tokens(data)],
        "secrets_used": sorted({ref.secret for ref in refs_in(data) if ref.secret}),
    }


def _forms(section: str, entry: Json) -> dict[str, Json]:
    fields = FIELDS[section]
    return {key: to_form(fields[key].kind, value) for key, value in keys_of(section, entry).items() if key in fields}


def _placed(mistake: Mistake, data: dict[str, Json]) -> dict[str, Json]:
    """Names the field that the mistake is shown beside."""
    head, _, rest = mistake.place.partition(".")
    names = entries_of(data, head) if head in SECTIONS else {}
    entry = max((name for name in names if f"{rest}.".startswith(f"{name}.")), key=len, default=None)
    section, key = (AGENT, head) if entry is None else (head, rest[len(entry) + 1 :].partition(".")[0])
    return asdict(mistake) | {"section": section, "entry": entry or "", "key": key if key in FIELDS[section] else ""}
