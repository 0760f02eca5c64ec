"""A whole sentence, made ready for a speech synthesiser."""

import re
from collections.abc import Callable

from minutka.spoken.hearing import Locale
from minutka.spoken.lexicon import units
from minutka.spoken.lexicon.calendar import EN_MONTHS, RU_MONTHS
from minutka.spoken.lexicon.units import Case
from minutka.spoken.number_names import LARGEST, english_ordinal, english_year, russian, russian_ordinal
from minutka.spoken.utter import pronounce_digits, pronounce_phone, utter_date, utter_measure, utter_number, utter_time

_NEARBY = 40
_WORD_BEFORE = re.compile(r"([^\W\d_]+|[№#])[ :]*$")
_WORDS_AFTER = re.compile(r" ([а-яё]+)(?: ([а-яё]+))?", re.IGNORECASE)
_EN_MONTH_NUMBERS = {name[:size]: number for number, name in enumerate(EN_MONTHS, 1) for size in (3, None)}
_SIGNS = {
    "ru": {"@": "собака", ".": "точка", "_": "подчёркивание", "-": "дефис", "+": "плюс", "№": "номер", "#": "номер"},
    "en": {"@": "at", ".": "dot", "_": "underscore", "-": "dash", "+": "plus", "№": "number", "#": "number"},
}
_MARKUP = tuple(
    (re.compile(source, re.MULTILINE), replacement)
    for source, replacement in (
        (r"!?\[([^\[\]\n]{0,200})\]\([^()\s]{0,2000}\)", r"\1"),
        (r"\b(?:https?://|www\.)\S*[^\s.,;:!?)]", ""),
        (r"</?[A-Za-z][^<>]{0,200}>|```\w*|\|", " "),
        (r"^ {0,8}(?:#{1,6}|[-*•>]) +|[*`~]+|[\u2600-\u27bf\ufe0f\u200d\U0001f000-\U0001faff]", ""),
        (r"(?<=\w) {0,8}\n\s*(?=\S)", ". "),
    )
)


def _word_before(match: re.Match[str]) -> str:
    found = _WORD_BEFORE.search(match.string[max(match.start() - _NEARBY, 0) : match.start()])
    return found[1].lower() if found else ""


def _case(match: re.Match[str], otherwise: Case = Case.NOMINATIVE) -> Case:
    return units.CASE_AFTER.get(_word_before(match), otherwise)


def _noun_after(match: re.Match[str]) -> str:
    found = _WORDS_AFTER.match(match.string, match.end())
    if not found or found[1].lower() in units.CASE_AFTER or len(found[1]) < 3:
        return ""
    return (found[2] if found[2] and found[1].endswith(units.ADJECTIVE_ENDINGS) else found[1]).lower()


def _agreement(count: int, noun: str, case: Case) -> tuple[Case, str]:
    """The case and gender that the ending of the counted noun shows: «2 заявки», «1 место», «с 3 детьми»."""
    case = next((shown for endings, shown in units.CASE_OF_ENDING if noun.endswith(endings)), case)
    is_direct = case in (Case.NOMINATIVE, Case.ACCUSATIVE)
    if is_direct and 2 <= count <= 4 and noun.endswith(("ей", "ов", "ых")):  # «на 2 гостей»
        return Case.GENITIVE, "m"
    if count % 10 == 2:
        return case, "f" if noun.endswith(("ы", "и")) else "m"
    if count % 10 != 1 or count % 100 == 11:
        return case, "m"
    if not is_direct:
        if noun.endswith(("ом", "ем", "ём")):
            return Case.INSTRUMENTAL, "m"
        return case, "f" if noun.endswith(("ы", "и", "ой", "ей")) or (case == Case.DATIVE and noun[-1:] == "е") else "m"
    if noun.endswith(("у", "ю")):
        return Case.ACCUSATIVE, "f"
    if noun.endswith(("а", "я")):
        # After a preposition this is an animate accusative: «на 1 человека».
        return (Case.GENITIVE, "m") if case == Case.ACCUSATIVE else (case, "f")
    if noun.endswith("е") and case == Case.ACCUSATIVE and not noun.endswith(("ие", "ое", "ье")):
        return Case.PREPOSITIONAL, "m"
    return case, "n" if noun.endswith(("о", "е")) else "m"


def _email(match: re.Match[str], locale: Locale) -> str:
    signs, parts = _SIGNS[locale.language], re.findall(r"[@._+-]|\d+|[^\W\d_]+", match[0])
    return " ".join(signs.get(part) or pronounce_digits(part, locale) or part for part in parts)


def _phone(match: re.Match[str], locale: Locale) -> str:
    digits = re.sub(r"\D", "", match[0])
    if len(digits) == 11 and digits[0] == "8" and match[0][0] != "+":
        return f"{pronounce_digits('8', locale)}, {pronounce_digits(digits[1:], locale)}"
    is_national = len(digits) == 10 and match[0][0] != "+"
    return pronounce_digits(digits, locale) if is_national else pronounce_phone(digits, locale)


def _date(match: re.Match[str], locale: Locale) -> str:
    parts = match.groupdict()
    day, name, year = int(parts["day"]), parts["month"], int(parts["year"] or 0)
    month = int(name) if name.isdigit() else _EN_MONTH_NUMBERS.get(name) or RU_MONTHS.index(name.lower()) + 1
    if "/" in match[0] and locale.country == "US":
        day, month = month, day
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return match[0]
    is_named = match.string[: match.start()].lower() in ("сегодня ", "завтра ") or _word_before(match) == "дата"
    case = _case(match, Case.NOMINATIVE if is_named else Case.GENITIVE)
    words = utter_date(day, month, None if name.isdigit() and year == locale.now.year else year, locale, case)
    if parts.get("first"):
        words = f"{russian_ordinal(int(parts['first']), units.ORDINAL_ENDINGS['n'][case])}{parts['link']}" + utter_date(
            day, month, year, locale, Case.ACCUSATIVE if parts["link"] == " по " else case
        )
    if parts.get("clock"):
        words += f" {'в' if locale.language == 'ru' else 'at'} {parts['clock']}"
    return words


def _time(match: re.Match[str], locale: Locale) -> str:
    half = f"{match['half'].upper()}M" if match["half"] else ""
    if locale.language == "en" and not half and match["hour"][0] == "0":
        half = "AM"
    return utter_time(int(match["hour"]), int(match["minute"]), half, locale, _case(match))


def _year(match: re.Match[str], locale: Locale) -> str:
    if locale.language == "en":
        return english_year(int(match["year"]))
    noun = match["noun"] if match["noun"].startswith("год") else "году" if _word_before(match) == "в" else "года"
    ending = {"год": "ый", "года": "ого", "году": "ому" if _case(match) == Case.DATIVE else "ом"}[noun]
    return f"{russian_ordinal(int(match['year']), ending)} {noun}"


def _ordinal(match: re.Match[str], locale: Locale) -> str:
    number, written = int(match[1]), match[2] or "го"
    if locale.language == "en":
        return english_ordinal(number)
    if written not in units.WRITTEN_ENDINGS:
        return russian(number, Case.GENITIVE)
    is_feminine = written == "й" and _noun_after(match).endswith(("е", "и", "ы"))
    return russian_ordinal(number, "ой" if is_feminine else units.WRITTEN_ENDINGS[written])


def _digits(match: re.Match[str], locale: Locale) -> str:
    return ", ".join(pronounce_digits(group, locale) for group in re.findall(r"\d+", match[0]))


def _amount(match: re.Match[str], locale: Locale) -> str:
    digits, fraction = re.sub(r"\D", "", match["whole"]), match["fraction"] or ""
    unit = units.UNITS.get((match["sign"] or match["unit"] or "").lower())
    is_bare = not unit and not fraction and digits == match["whole"]
    is_named = _word_before(match).startswith(units.NAMING_STEMS) and len(digits) > 3
    is_id = is_bare and (is_named or (len(digits) > 5 and not digits.endswith("000")) or digits[0] == "0")
    if is_id or len(digits) > len(str(LARGEST)):
        spoken = pronounce_digits(digits, locale) + (f", {pronounce_digits(fraction, locale)}" if fraction else "")
        return f"{spoken} {match['sign'] or match['unit'] or ''}".strip()
    minus = ("минус " if locale.language == "ru" else "minus ") * bool(match["minus"])
    if unit:
        return minus + utter_measure(int(digits), fraction, unit, locale, _case(match))
    case, gender = _agreement(int(digits), _noun_after(match), _case(match))
    gender = units.GENDER_OF_STEM.get(_noun_after(match)[:-1], gender)
    return minus + utter_number(int(digits), fraction, locale, case, gender)


_UNIT = "|".join(map(re.escape, sorted(units.UNITS, key=len, reverse=True)))
_CLOCK = r"(?:[T ](?P<clock>\d\d:\d\d)(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:\d\d)?)?"
# The stop of an abbreviation is dropped unless it also ends the sentence.
_STOP = r"(?:\.(?=,| (?-i:[a-zа-яё\d])))?"
_WHOLE = {"ru": r"\d{1,3}(?:[ \xa0\u202f]\d{3}){1,3}(?!\d)|\d+", "en": r"\d{1,3}(?:,\d{3}){1,3}(?!\d)|\d+"}
_Rule = tuple[str, Callable[[re.Match[str], Locale], str]]
_SHARED: tuple[_Rule, ...] = (
    (rf"\b(?P<year>\d{{4}})-(?P<month>\d\d)-(?P<day>\d\d){_CLOCK}(?!\d)", _date),
    (rf"\b(?P<day>\d\d?)[./](?P<month>\d\d?)[./](?P<year>\d{{4}})(?: (?:года|г\b{_STOP}))?{_CLOCK}(?!\d)", _date),
    (r"\+\d(?:[ ()-]{0,2}\d){9,13}(?!\d)|\b[178][ (-]{0,2}\d{3}[ )-]{0,2}\d{3}[ -]?\d\d[ -]?\d\d\b"
     r"|(?:\(\d{3}\) ?|\b\d{3}[-.])\d{3}[-.]\d\d-?\d\d\b", _phone),
    (r"(?<=\d:\d\d) ?[-–—] ?(?=\d\d?:\d\d)", lambda _, locale: " до " if locale.language == "ru" else " to "),
    (rf"\b(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?::\d\d)?(?: ?(?P<half>[AaPp])\.?[Mm]\b{_STOP})?(?!\d)", _time),
)  # fmt: skip
_OWN: dict[str, tuple[_Rule, ...]] = {
    "ru": (
        (rf"\b(?:(?P<first>\d\d?)(?P<link> по | и | или |[-–]))?(?P<day>\d\d?)(?:-?(?:го|е))? "
         rf"(?P<month>(?i:{'|'.join(RU_MONTHS)}))\b(?: (?P<year>\d{{4}})\b(?: (?:года|г\b{_STOP}))?)?", _date),
        (r"(?<![\d.])(?P<day>0[1-9]|(?<=\b[нд][ао] )[1-3]\d)"
         r"\.(?P<month>0[1-9]|1[0-2])(?P<year>)(?![\w%]|\.\d| ?[₽р])", _date),
        (rf"(?<=\d)( (?:тыс|млн))\.? (?:руб\b{_STOP}|₽)", lambda match, _: f"{match[1]} рублей"),
        (rf"\b(?P<year>(?:19|20)\d\d) (?P<noun>год[ау]?\b|г\b{_STOP})", _year),
        (rf"\b(\d{{1,4}})(?:-({'|'.join(units.WRITTEN_ENDINGS)}|х|ти|ми)\b|(?= числа))", _ordinal),
    ),
    "en": (
        (rf"\b(?P<month>{'|'.join(_EN_MONTH_NUMBERS)})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? (?P<year>\d{{4}})\b)?",
         _date),
        (rf"\b(?P<day>\d\d?) (?P<month>{'|'.join(EN_MONTHS)})\b(?:,? (?P<year>\d{{4}})\b)?", _date),
        (r"(?:(?<=\bin )|(?<=\bsince ))(?P<year>(?:19|20)\d\d)\b", _year),
        (r"([$€£])(\d[\d.,]{0,15} (?:thousand|million|billion))", lambda m, _: f"{m[2]} {units.UNITS[m[1]].en[1]}"),
        (r"\b(\d{1,6})(st|nd|rd|th)\b", _ordinal),
        (r"(?<![\d-])\b(\d\d?)[-–](?=\d\d?\b(?!-))", lambda match, _: f"{match[1]} to "),
    ),
}  # fmt: skip
_NUMBER_SIGN = re.compile(r"(?i:(номер\w{0,2}|number) )?[№#] ?(?=\d)")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")


def _rules(language: str) -> tuple[_Rule, ...]:
    return (
        *_SHARED,
        *_OWN[language],
        (r"(?<!\d)(?:\d+(?:[-.]\d+){2,}|\d{3,}-\d+)|(?<=[A-Za-z])\d{3,}|(?<=[A-Z]-)\d{3,}", _digits),
        (rf"(?P<minus>(?<!\S)[-−](?=[$€£\d]))?(?P<sign>[$€£])?(?P<whole>{_WHOLE[language]})(?:[.,](?P<fraction>\d+))?"
         rf"(?:[ \xa0]?(?P<unit>(?i:{_UNIT}))(?!\w){_STOP})?", _amount),
    )  # fmt: skip


def _apart(match: re.Match[str], words: str) -> str:
    """Keeps the words off the letters that the figures touched: "A12", "4B"."""
    before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
    return " " * before.isalpha() + words + " " * after.isalpha()


def pronounce(text: str, locale: Locale) -> str:
    """The text with its figures in words, and with no markup or URLs."""
    for markup, replacement in _MARKUP:
        text = markup.sub(replacement, text)
    text = _EMAIL.sub(lambda match: _email(match, locale), text)
    text = _NUMBER_SIGN.sub(lambda match: f"{match[1] or _SIGNS[locale.language]['#']} ", text)
    if any(map(str.isdecimal, text)):
        for source, say in _rules(locale.language):
            text = _replace(source, say, text, locale)
    return re.sub(r" (?=[.,;:!?](?: |$))", "", " ".join(text.replace("_", " ").split()))


def _replace(source: str, say: Callable[[re.Match[str], Locale], str], text: str, locale: Locale) -> str:
    return re.sub(source, lambda match: _apart(match, say(match, locale)), text)
