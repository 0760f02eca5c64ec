"""Number words."""

from minutka.spoken.lexicon import inflected, listed

SMALL = (*range(20), *range(20, 100, 10))
_ENGLISH = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
EN_CARDINALS = dict(zip(SMALL, _ENGLISH.split(), strict=True))
EN_ORDINALS = {value: word.replace("ty", "tie") + "th" for value, word in EN_CARDINALS.items()} | {
    1: "first", 2: "second", 3: "third", 5: "fifth", 8: "eighth", 9: "ninth", 12: "twelfth",
}  # fmt: skip

_SOFT = """пят шест сем восем девят десят одиннадцат двенадцат тринадцат четырнадцат пятнадцат шестнадцат семнадцат
    восемнадцат девятнадцат двадцат тридцат"""
_SOFT_STEMS = dict(zip((*range(5, 21), 30), _SOFT.split(), strict=True))
# Nominative, genitive, dative, instrumental, prepositional.
RU_CASES = {value: (f"{s}ь", f"{s}и", f"{s}и", f"{s}ью", f"{s}и") for value, s in _SOFT_STEMS.items()} | {
    0: ("ноль", "ноля", "нолю", "нолем", "ноле"),
    1: ("один", "одного", "одному", "одним", "одном"),
    2: ("два", "двух", "двум", "двумя", "двух"),
    3: ("три", "трех", "трем", "тремя", "трех"),
    4: ("четыре", "четырех", "четырем", "четырьмя", "четырех"),
    8: ("восемь", "восьми", "восьми", "восемью", "восьми"),
    40: ("сорок", "сорока", "сорока", "сорока", "сорока"),
    90: ("девяносто", "девяноста", "девяноста", "девяноста", "девяноста"),
    100: ("сто", "ста", "ста", "ста", "ста"),
}
for _unit in range(5, 9):
    _tails = ("десят", "десяти", "десяти", "десятью", "десяти")
    RU_CASES[_unit * 10] = tuple(map(str.__add__, RU_CASES[_unit], _tails))  # type: ignore[assignment]
for _unit in range(2, 10):
    _tails = ({2: "", 3: "ста", 4: "ста"}.get(_unit, "сот"), "сот", "стам", "стами", "стах")
    RU_CASES[_unit * 100] = tuple(map(str.__add__, RU_CASES[_unit], _tails))  # type: ignore[assignment]
RU_CASES[200] = ("двести", *RU_CASES[200][1:])

RU_ORDINAL_STEMS = (
    _SOFT_STEMS
    | {0: "нулев", 1: "перв", 2: "втор", 3: "треть", 4: "четверт", 7: "седьм", 8: "восьм"}
    | {40: "сороков", 90: "девяност", 100: "сот"}
    | {value: RU_CASES[value][1].removesuffix("и") for value in (50, 60, 70, 80, *range(200, 1000, 100))}
)

CARDINALS = (
    {word: value for value, word in EN_CARDINALS.items()}
    | {word: value for value, forms in RU_CASES.items() for word in forms}
    | {"одна": 1, "одну": 1, "одно": 1, "одной": 1, "две": 2, "нуль": 0, "нуля": 0, "nought": 0, "fourty": 40}
)
ORDINALS = (
    {word: value for value, word in EN_ORDINALS.items()}
    | {
        word: value
        for value, stem in RU_ORDINAL_STEMS.items()
        for word in inflected(stem, "я е ю его ей ему ем им" if value == 3 else "ый ой ая ое ую ого ому ом ым")
    }
    | {"третий": 3}
)
ORDINAL_SUFFIXES = listed("st nd rd th го ого его е ое ье й ый ой ий я ая ю ую му ому м ом")
CARDINAL_SUFFIXES = listed("х ех ух ти ми и")

SCALES = (
    dict.fromkeys(inflected("тысяч тыщ", "- а и у е ей ам ами ах") | {"тыс", "thousand", "grand"}, 10**3)
    | dict.fromkeys(inflected("миллион", "- а ов у ом ам ами ах") | {"млн", "million"}, 10**6)
    | dict.fromkeys(inflected("миллиард", "- а ов у ом ам ами ах") | {"млрд", "billion"}, 10**9)
)

_GROUPS = {
    2: "двое двоих двоим вдвоем пара пару парочку couple pair",
    3: "трое троих троим втроем",
    4: "четверо четверых четверым вчетвером",
    5: "пятеро пятерых пятерым впятером",
    6: "шестеро шестерых шестерым вшестером",
    7: "семеро семерых семерым всемером",
    8: "восьмеро восьмерых ввосьмером",
    9: "девятеро девятерых вдевятером",
    10: "десятеро десятерых вдесятером десяток",
    50: "полсотни полтинник",
    500: "полтысячи",
    500_000: "полмиллиона",
}
COLLECTIVES = {word: value for value, words in _GROUPS.items() for word in words.split()}
MULTIPLES = dict.fromkeys(listed("dozen дюжина дюжину дюжины"), 12) | dict.fromkeys(
    listed("hundred сотня сотню сотни сотен"), 100
)
ONE_AND_A_HALF = listed("полтора полторы полутора")
DENOMINATORS = {"десятых": 1, "десятая": 1, "сотых": 2, "сотая": 2, "тысячных": 3, "тысячная": 3}
POINTS = listed("point точка запятая")
WHOLES = listed("целых целая")
MINUSES = listed("minus negative минус")

_DIGIT_STEMS = "единичк двойк тройк четверк пятерк шестерк семерк восьмерк девятк"
DIGIT_NAMES = {stem + end: str(digit) for digit, stem in enumerate(_DIGIT_STEMS.split(), 1) for end in "ау"} | {
    "единица": "1",
    "нолик": "0",
}
# What follows a count: «две пятёрки», "three zeros".
REPEATED_DIGITS = {
    word: str(digit)
    for digit, words in enumerate(
        (
            "нуля ноля нулей нолей нолика zeros zeroes",
            "единицы единиц единички ones",
            "двойки двоек twos",
            "тройки троек threes",
            "четверки четверок fours",
            "пятерки пятерок fives",
            "шестерки шестерок sixes",
            "семерки семерок sevens",
            "восьмерки восьмерок eights",
            "девятки девяток nines",
        )
    )
    for word in words.split()
}
REPEATERS = {"double": 2, "triple": 3, "treble": 3, "quadruple": 4, "дважды": 2, "трижды": 3}
OHS = listed("oh o")
PLUSES = listed("+ plus плюс")

CURRENCIES = (
    inflected("рубл", "ь я ей ям ях ями")
    | inflected("доллар бакс", "- а ов ам ах")
    | listed(
        "руб р ₽ $ € £ евро тенге dollar dollars buck bucks euro euros pound pounds ruble rubles roubles usd eur rub"
    )
)
CENTS = listed("копейка копейки копеек копейку коп цент цента центов cent cents pence")
DURATIONS = (
    inflected("night day week month year hour minute", "- s")
    | inflected("минут секунд", "- а ы у")
    | listed("год года лет дня дней день ночи ночей ночь суток недели недель месяца месяцев час часа часов")
)
THINGS = (
    CURRENCIES
    | CENTS
    | inflected("человек билет раз процент товар литр метр килограмм грамм градус ребенк", "- а ов")
    | inflected("штук персон комнат", "- а и ы у")
    | inflected("person guest adult kid ticket seat item room bedroom mile star", "- s")
    | listed("people children percent % times pieces гостя гостей взрослых детей места мест шт кг км")
)
COUNTED = DURATIONS | THINGS
# "One" is no number after or before these.
BEFORE_PRONOUN = listed("""the this that which no any every some another other last next new old good right wrong same
    later earlier cheaper cheapest better best pm am еще ни""")
AFTER_PRONOUN = listed("""moment second sec question thing more of из момент секунду секундочку
    минутку минуточку вопрос""")
# With one of these, the number said is not the whole party: "me and two friends".
COMPANIONS = frozenset({
    ("me", "and"), ("and", "me"), ("myself", "and"), ("and", "myself"), ("plus", "me"), ("me", "plus"), ("me", "with"),
    ("я", "и"), ("я", "плюс"), ("плюс", "я"), ("со", "мной"), ("я", "с"),
})  # fmt: skip
CHILDREN = listed("child kid baby toddler infant ребенок ребенком ребенка малыш малышом")
PEOPLE = CHILDREN | listed("adult adults children kids взрослый взрослых детей детьми")
NONE = frozenset({("none",), ("ни", "одного"), ("ни", "одной"), ("нисколько",)})
# Marks, as in «на троечку».
MARKS = {
    stem + end: mark
    for mark, stem in enumerate(("единичк", "двоечк", "троечк", "четверочк", "пятерочк"), 1)
    for end in "ау"
} | {word: int(digit) for word, digit in DIGIT_NAMES.items()}
ALONE = frozenset({("just", "me"), ("only", "me"), ("just", "myself"), ("только", "я")})
FRACTIONS = listed("quarter quarters thirds fifths четверти трети треть пятых")
