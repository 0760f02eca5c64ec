"""Turns of phrase by which a caller steers the conversation, recognised with no model."""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


GOODBYE = _cue(
    r"\b(?:до свидани[яе]|всего (?:доброго|хорошего)|до встречи|прощайте|good-?bye|bye(?:[- ]bye)?|see you)\b"
    r"|(?:^|\b(?:спасибо|ну|вс[её]|ладно)\W+)пока(?:\W+пока)?\W*$"
)
THAT_IS_ALL = _cue(
    r"\b(?:спасибо|благодарю|это вс[её]|больше ничего|ничего больше|thanks?|that['’]?s (?:all|it)|that is all"
    r"|nothing else)\b"
)
NEVER_MIND = _cue(r"\b(?:ничего|не надо|не нужно|передумал\w*|отмена|nothing|never ?mind|forget it|changed my mind)\b")
CORRECTION = _cue(
    r"\b(?:нет|ой|не тот|не так|ошиб\w+|лучше|точнее|вернее|вместо|исправ\w+|поменя\w+|измени\w+|перепутал\w*|извин\w+"
    r"|простите|стоп|давайте|друг\w+|no|oops|wait|sorry|actually|instead|rather|wrong|meant?|change|make (?:it|that)"
    r"|correction|(?:how|what) about|another)\b|^а\b"
)
AGAIN = _cue(
    r"\b(?:ещ[её]|снова|заново|сначала|друг(?:ой|ую|ое)|нов(?:ый|ую|ое)|another|again|one more|start over|new)\b"
)
OTHER_OPTIONS = _cue(
    r"\b(?:ещ[её]|друг\w+|дальше|позже|попозже|ни один|никак\w+|не подход\w+"
    r"|more|others?|else|next|later|none|neither)\b"
)
REPEAT = _cue(
    r"\b(?:повтори(?:те)?|не (?:расслышал|услышал)\w*|repeat|say (?:that|it) again|pardon)\b|^(?:что|what)\W*$"
)
QUESTION = _cue(
    r"\?|^(?:(?:а|и|скажите|подскажите|and|so|by the way),? )*(?:(?:во|до|со|в|с) )?"
    r"(?:когда|где|скольк\w+|как\w*|почему|зачем|что|\w+ ли"
    r"|when|where|what|how|why|which|who|do you|are you|is there)\b"
)
