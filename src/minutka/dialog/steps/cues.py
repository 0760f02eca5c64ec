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
    r"\b(?:повтори(?:те)?|не (?:расслышал|услышал)\w*|repeat|say (?:that|it) again|pardon)\b"
    r"|^(?:(?:sorry|простите|извините)\W+)?(?:что|what)\W*$"
)
QUESTION = _cue(
    r"\?|^(?:(?:а|и|скажите|подскажите|and|so|by the way),? )*(?:(?:во|до|со|в|с) )?"
    r"(?:когда|где|скольк\w+|как\w*|почему|зачем|что|\w+ ли"
    r"|when|where|what|how|why|which|who|do you|are you|is there)\b"
)
PLEASE_REPEAT = _cue(
    r"\b(?:(?:can|could|would) you|please)(?: please)? (?:repeat|say\b[\w\s]{0,40}\bagain)\b[^\d,.]*\W*$"
    r"|\b(?:повторите|можете повторить|не могли бы вы повторить)\b(?:,? пожалуйста,?)?[^\d,.]*\W*$"
)
HOLD_ON = _cue(
    r"^(?:\W*(?:hold on|hang on|wait|(?:just |give me )?(?:a|one) (?:moment|minute|sec(?:ond)?)"
    r"|let me (?:check|look|see|think|find it)|подожди(?:те)?|погоди(?:те)?|(?:одну )?(?:минут|секунд)(?:к?у|очку)"
    r"|сейчас (?:посмотрю|найду|поищу|гляну))\b(?:\W*(?:please|пожалуйста))?)+\W*$"
)
UNDERSTOOD = _cue(
    r"^(?:\W*(?:ok(?:ay)?|all ?right|great|good|fine|perfect|got it|i see|хорошо|понятно|ясно|ладно|отлично|ок(?:ей)?"
    r"|поняла?)\b)+\W*$"
)
ALL_IS_RIGHT = _cue(
    r"(?<!не )(?<!not )\b(?:вс[её] (?:верно|правильно|так)"
    r"|(?:all|it['’]?s|is|that['’]?s) (?:correct|right|fine|good))\b"
)
CALL_IT_OFF = _cue(
    r"\b(?:never ?mind|forget (?:about )?it|changed my mind|передумал\w*|don['’]?t want (?:it|to \w+)(?: it)? any ?more"
    r"|(?:уже|больше) не (?:надо|нужно))\b"
)
TRY_AGAIN = _cue(
    r"^(?:(?:yes|ok|okay|please|let['’]?s|да|ну|давай(?:те)?)\W+)*"
    r"(?:try|retry|попробуй(?:те)?|попробуем|ещ[её] раз)(?: (?:it|again|once more|ещ[её]|раз|снова))*"
    r"(?:\W+(?:please|пожалуйста))?\W*$"
)
WANTS_A_PERSON = _cue(
    r"\b(?:(?:talk|speak) (?:to|with)|(?:transfer|connect|put) me(?: through)?(?: to| with)?|get me) "
    r"(?:an? |the )?(?:real |live )?(?:human|person|operator|agent|manager|someone|representative)"
    r"|\b(?:позовите|соедините|переведите|переключите|дайте|поговорить|(?<!не )нужен)\b.{0,20}"
    r"\b(?:оператор|человек|менеджер|администратор|специалист)|^\W*(?:operator|оператора?)\W*$"
)
