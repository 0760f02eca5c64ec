"""Words that say whether a caller wants the floor, or has finished with it."""

import re

_HESITATION = r"u+[hm]+|e+r+m*|h?m+|a+h+|ah[ae]m|ugh|[пу]ф+|э+м*|а{2,}|х?м+|кх[ем]+"
_NOISE = re.compile(rf"(?:(?:{_HESITATION}) )*")
_NODS = re.compile(
    rf"(?:(?:{_HESITATION}|huh|mhm|ok|okay|yes|yeah|yep|right|all right|alright|sure|i see|got it|thanks|thank you"
    r"|oh|hello|hi|угу|ага|да|так|ну|ок|окей|хорошо|ладно|понятно|ясно|спасибо|жду|алло|ало|але|слушаю"
    r"|здравствуйте|добрый день) )*"
)
_TRAILS_OFF = re.compile(
    rf"(?:^| )(?:{_HESITATION}|and|but|or|because|the|my|it's|(?<!it )is|to|for|at"
    r"|wait|hold on|(?:a|one) (?:second|moment)"
    r"|и|а|но|или|это|мой|моя|на|в|с|по|для|номер|заказа|значит|сейчас|секунду|секундочку|минутку|подождите) $"
)
_ROUND = re.compile(r"(?:[02-9]0|ty|hundred|(?:два|три)дцать|сорок|десят|сто|сот|ста|двести) $")


def _bare(words: str) -> str:
    return "".join(f"{word} " for word in re.findall(r"[\w']+", words.lower().replace("ё", "е")))


def is_noise(words: str) -> bool:
    return bool(_NOISE.fullmatch(_bare(words)))


def is_nod(words: str) -> bool:
    """Said while the agent has the floor, these words only show that the caller is there."""
    return bool(_NODS.fullmatch(_bare(words)))


def ends_in_a_round_number(words: str) -> bool:
    """«Шестьдесят» may be the start of «шестьдесят семь»."""
    return bool(_ROUND.search(_bare(words)))


def trails_off(words: str) -> bool:
    return not words.endswith("?") and bool(_TRAILS_OFF.search(_bare(words)))
