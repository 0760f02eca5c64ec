"""Words of dates and times, each mapped to the symbol that the patterns use for it."""

from minutka.spoken.lexicon import inflected
from minutka.spoken.lexicon.numbers import CARDINALS, COUNTED, OHS, ORDINALS, RU_ORDINAL_STEMS, SCALES
from minutka.spoken.lexicon.talk import FILLERS, REPAIR_WORDS

_ENGLISH = "January February March April May June July August September October November December"
_RUSSIAN = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
EN_MONTHS, RU_MONTHS = _ENGLISH.split(), _RUSSIAN.split()
_WEEKDAYS = (
    "monday mon понедельник понедельника понедельнику пн",
    "tuesday tue tues вторник вторника вторнику вт",
    "wednesday wed среда среду среды среде ср",
    "thursday thu thur thurs четверг четверга четвергу чт",
    "friday fri пятница пятницу пятницы пятнице пт",
    "saturday суббота субботу субботы субботе сб",
    "sunday воскресенье воскресенья воскресенью вс",
)
_MEANINGS = {
    "rel0": "today сегодня сегодняшний",
    "rel1": "tomorrow tmrw завтра завтрашний",
    "rel2": "послезавтра",
    "rel3": "послепослезавтра",
    "rel-1": "yesterday вчера",
    "rel-2": "позавчера",
    "tonight": "tonight",
    "this": "this coming upcoming эту этот это этой этого ближайшую ближайший ближайшее текущего",
    "next": "next following " + " ".join(inflected("следующ будущ", "ий ую ее ей его ем ая")),
    "last": "last previous " + " ".join(inflected("прошл", "ый ую ое ой ого ом ая")),
    "day": "day days день дней сутки суток",
    "week": "week weeks неделя неделю недели недель неделе",
    "month": "month months месяц месяца месяцев месяце",
    "year": "year years год года году г лет",
    "date": "число числа числу",
    "the": "the",
    "of": "of",
    "a": "a an",
    "couple": "couple пару",
    "in": "in",
    "through": "через",
    "from": "from с со between между",
    "now": "now",
    "ago": "ago назад",
    "after": "after после",
    "before": "before раньше позже позднее ранее later earlier",
    "at": "at в во к около",
    "near": "around about by примерно",
    "for": "for on на",
    "and": "and и",
    "or": "or или либо",
    "to": "to till til until до по",
    "past": "past",
    "less": "без",
    "half": "half пол половина половине половину половины половиной",
    "halfhour": "полчаса",
    "hourandhalf": "полтора",
    "quarter": "quarter четверть четверти",
    "oclock": "o'clock oclock clock",
    "chas": "час часу часик",
    "chasa": "часа часов часам часика часиков ч",
    "hour": "hour hours",
    "minute": "minute minutes min mins минут минуты минута минуту мин",
    "noon": "noon midday полдень полудню полудня",
    "midnight": "midnight полночь полуночи",
    "am": "am утра утром morning",
    "pm": "pm",
    "eve": "вечера вечером вечер evening",
    "afternoon": "afternoon днем обеда",
    "night": "night ночью",
    # Also counted nouns: «в три дня» is a time, «на три дня» is not.
    "dnya": "дня",
    "nochi": "ночи",
    "sign": "$ € £ + № #",
    "verb": "be have not come need want",
    "option": "option variant вариант варианта",
    "good": "good доброго добрый доброй",
    "hundred": "hundred",
    "thousand": "thousand тысячи тысяча",
    "w0": " ".join(OHS),
}
_MONTH_FORMS = {
    f"ru{number}": " ".join({word, word[:3], word[:4], *inflected(word[:-1], "- ь й е")} - {"ма"})
    for number, word in enumerate(RU_MONTHS, 1)
} | {f"en{number}": f"{word} {word[:3]}".lower() for number, word in enumerate(EN_MONTHS, 1)}


def _ordinal_symbol(word: str) -> str:
    """`g` is a genitive («пятого»), `n` can name a day by itself («пятое», "fifth"), `o` is any other."""
    return "g" if word.endswith("го") else "n" if word.isascii() or word.endswith(("е", "му")) else "o"


# `~` is a word of no weight, `unit` a counted noun, `w5` a cardinal in words. Any other word is `_`.
SYMBOLS = (
    dict.fromkeys(FILLERS | REPAIR_WORDS, "~")
    | dict.fromkeys(COUNTED | SCALES.keys(), "unit")
    | {word: f"w{value}" for word, value in CARDINALS.items()}
    | {word: f"{_ordinal_symbol(word)}{value}" for word, value in ORDINALS.items()}
    | {f"пол{RU_ORDINAL_STEMS[hour]}{'его' if hour == 3 else 'ого'}": f"half g{hour}" for hour in range(1, 13)}
    | {word: f"wd{index}" for index, words in enumerate(_WEEKDAYS) for word in words.split()}
    | {word: symbol for symbol, words in (_MEANINGS | _MONTH_FORMS).items() for word in words.split()}
    | {"sept": "en9"}
)


def _words_for(*symbols: str) -> frozenset[str]:
    return frozenset(word for word, symbol in SYMBOLS.items() if symbol in symbols)


PARTS_OF_DAY = _words_for("am", "pm", "eve", "afternoon", "night", "tonight")
HOURS_OF_PART = {"am": range(12), "pm": range(12, 24), "afternoon": range(12, 18)} | dict.fromkeys(
    ("eve", "night", "tonight"), range(16, 24)
)
# "Good morning", "I am", "one night".
NO_PART_AFTER = _words_for("good") | {"i", "one", "1", "a", "per"}
LINKS = _words_for("and", "or", "to") | {"through", "а"}
BOUNDS = _words_for("after", "before")
