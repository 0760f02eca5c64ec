"""A variable's `format`: how an API writes a date or a time."""

import re
from datetime import date, datetime, time

DATE_PARTS = ("YYYY", "YY", "MM", "M", "DD", "D")
TIME_PARTS = ("HH", "H", "mm", "ss")
_DIRECTIVES = {"YYYY": "%Y", "YY": "%y", "MM": "%m", "M": "%m", "DD": "%d", "D": "%d"}
_DIRECTIVES |= {"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S"}
_DATE = re.compile("|".join(DATE_PARTS + TIME_PARTS))
_CYRILLIC = str.maketrans("ГМДЧмс", "YMDHms")


def _canonical(pattern: str, kind: str) -> str:
    """People write dd.mm.yyyy, ДД.ММ.ГГГГ and HH:MM; the type tells a month from a minute."""
    pattern = pattern.translate(_CYRILLIC)
    if kind == "time":
        return re.sub("[hH]+|[mM]+|[sS]+", lambda run: run[0].upper() if run[0][0] in "hH" else run[0].lower(), pattern)
    day, clock = re.split(r"(?=[hH]{1,2}:)|$", pattern, maxsplit=1)
    return re.sub("[ymd]+", lambda run: run[0].upper(), day) + _canonical(clock, "time")


def is_format(pattern: str, kind: str) -> bool:
    return any(part in _canonical(pattern, kind) for part in (TIME_PARTS if kind == "time" else DATE_PARTS))


def write(value: date | time, pattern: str) -> str:
    def part(match: re.Match[str]) -> str:
        text = value.strftime(_DIRECTIVES[match[0]])
        return str(int(text)) if len(match[0]) == 1 else text

    return _DATE.sub(part, _canonical(pattern, "time" if isinstance(value, time) else "date"))


def read(text: str, pattern: str, kind: str) -> datetime | None:
    directives = _DATE.sub(lambda match: _DIRECTIVES[match[0]], _canonical(pattern, kind).replace("%", "%%"))
    try:
        return datetime.strptime(text, directives)
    except (ValueError, re.error):
        return None
