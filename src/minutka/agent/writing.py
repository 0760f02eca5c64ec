"""Writes JSON values as YAML that `source.py` reads back unchanged."""

from decimal import Decimal

import yaml

from minutka.exact_json import Json, Numeral


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    quoted = '"' if "{" in text or "\u00a0" in text else None
    style = "|" if "\n" in text and not text.endswith("\n\n") and text.strip() else quoted
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _fraction(dumper: _Dumper, number: float) -> yaml.Node:
    """The reader takes a number with an exponent for text."""
    digits = format(Decimal(repr(number)), "f")
    return dumper.represent_scalar(f"tag:yaml.org,2002:{'float' if '.' in digits else 'int'}", digits)


def _list(dumper: _Dumper, items: list[Json]) -> yaml.Node:
    short = not any(isinstance(item, dict | list) for item in items) and len(str(items)) < 100
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=short)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(float, _fraction)
_Dumper.add_representer(Numeral, _fraction)
_Dumper.add_representer(list, _list)


def write_yaml(value: Json) -> str:
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1_000_000)
