"""A stored conversation as the pages show it: each turn's words, and where its time went. Values become text."""

from minutka.exact_json import Json, as_text

_LONGEST_VALUE = 8500
_LISTED = ("id", "agent", "version", "channel", "caller", "started_at", "ended_at", "end_reason", "turns", "wait")


def shown(value: Json) -> str | None:
    if value is None:
        return None
    text = as_text(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def summary_of(conversation: dict[str, Json]) -> dict[str, Json]:
    results = [f"{name}: {as_text(value)[:120]}" for name, value in _valued(conversation["results"])]
    variables = [f"{name}: {as_text(value)[:120]}" for name, value in _valued(conversation["variables"])]
    return {key: conversation[key] for key in _LISTED} | {"gist": " · ".join((results or variables)[:3])}


def view_of(conversation: dict[str, Json]) -> dict[str, Json]:
    return summary_of(conversation) | {
        "variables": _pairs(conversation["variables"]),
        "results": _pairs(conversation["results"]),
        "deliveries": conversation["deliveries"],
        "trace": [_turn(turn) for turn in conversation["trace"]],
    }


def _valued(values: dict[str, Json] | None) -> list[tuple[str, Json]]:
    return [(name, value) for name, value in (values or {}).items() if value not in (None, "")]


def _pairs(values: dict[str, Json] | None) -> list[Json]:
    return [[name, shown(value)] for name, value in (values or {}).items()]


def _turn(turn: dict[str, Json]) -> dict[str, Json]:
    events = turn["events"]
    said = [event for event in events if event["type"] == "say"]
    rows = _rows(events)
    return {
        "caller": turn["text"],
        "agent": "".join(event["text"] for event in said),
        "wait": said[0].get("at") if said and turn["text"] is not None else None,
        "seconds": max((row["start"] + row.get("seconds", 0) for row in rows), default=0),
        "rows": rows,
    }


def _rows(events: list[Json]) -> list[dict[str, Json]]:
    rows: list[dict[str, Json]] = []
    in_flight: dict[str, dict[str, Json]] = {}
    for event in events:
        kind, at = event["type"], event.get("at", 0)
        row = {key: value for key, value in event.items() if key != "at"} | {"start": at}
        if kind == "request":
            row["body"] = shown(event["body"])
            in_flight[event["name"]] = row
        elif kind == "response":
            row |= {"type": "request", "saved": _pairs(event["saved"])}
            if sent := in_flight.pop(event["name"], None):
                sent |= row | {"start": sent["start"]}
                continue
        elif kind == "model":
            row["start"] = max(at - event["seconds"], 0)
        elif kind == "variable":
            row["value"] = shown(event["value"])
        elif kind == "end":
            del row["results"]
        elif kind == "leaving":
            continue
        rows.append(row)
    return sorted(rows, key=lambda row: row["start"])
