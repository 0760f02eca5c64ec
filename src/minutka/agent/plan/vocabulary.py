"""The Russian and English words by which an instruction's lines are read."""

import re


def _russian(verbs: str) -> str:
    """Imperatives and infinitives; an imperative may be plural."""
    return "|".join(
        f"{verb[:-2]}(?:те)?(?:сь|ся)" if verb.endswith(("сь", "ся")) else f"{verb}(?:те)?" for verb in verbs.split()
    )


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


QUESTION_VERBS = (
    _russian("спроси спросить спрашивай уточни уточнить попроси попросить поинтересуйся поинтересоваться задай задать")
    + "|ask|inquire|enquire"
)
ASK_VERBS = (
    QUESTION_VERBS
    + "|"
    + _russian(
        "узнай узнать выясни выяснить получи получить запроси запросить собери собрать определи определить "
        "предложи предложить возьми взять дай дать прими принять"
    )
    + "|get|collect|find out|obtain|take|learn|determine|clarify|offer|let|have|gather|request|identify"
)
NOTE_VERBS = (
    _russian("запиши записать сохрани сохранить запомни запомнить зафиксируй зафиксировать дождись дождаться")
    + "|save|store|record|write|put|note|remember|wait"
)
TELL_VERBS = (
    _russian(
        "скажи сказать сообщи сообщить озвучь озвучить назови назвать произнеси произнести ответь ответить "
        "объясни объяснить расскажи рассказать предупреди предупредить напомни напомнить подтверди подтвердить "
        "прочитай прочитать зачитай зачитать перечисли перечислить повтори повторить"
    )
    + "|say|tell|inform|read|announce|report|explain|remind|warn|state|give|reply|answer|mention|repeat|confirm"
    + r"|let (?:them|the \w+) know"
)
GREET_VERBS = _russian("поздоровайся поздороваться поприветствуй поприветствовать представься представиться")
GREET_VERBS += "|greet|welcome|introduce|say hello"
THANK_VERBS = _russian("поблагодари поблагодарить") + "|thank|say thanks"
PART_VERBS = _russian("попрощайся попрощаться пожелай пожелать") + "|say good-?bye|wish"
SORRY_VERBS = _russian("извинись извиниться") + "|apologi[sz]e"
SAY_VERBS = f"{GREET_VERBS}|{THANK_VERBS}|{PART_VERBS}|{SORRY_VERBS}|{TELL_VERBS}"
ACT_VERBS = (
    _russian(
        "отправь отправить вызови вызвать используй использовать выполни выполнить запусти запустить проверь "
        "проверить найди найти отмени отменить создай создать оформи оформить забронируй забронировать заверши "
        "завершить закончи закончить положи положить сбрось сбросить переведи перевести переключи переключить "
        "соедини соединить перейди перейти переходи вернись вернуться сделай сделать"
    )
    + "|use|call|send|run|look|book|cancel|invoke|execute|check|find|search|fetch|create|submit|verify"
    + "|end|hang up|finish|transfer|connect|go|return|skip|jump|continue|proceed"
)
ANY_VERB = f"{SAY_VERBS}|{ASK_VERBS}|{NOTE_VERBS}|{ACT_VERBS}"

LEAD_IN = (
    r"(?:(?:затем|потом|далее|сначала|после этого|в конце|в начале|обязательно|вежливо|кратко|также|тогда|то|и|а"
    r"|then|next|first|finally|also|now|and|please|politely|briefly|after that|at the end),?\s+)*"
)
CALLER = (
    r"(?:(?:клиент|собеседник|абонент|пользовател|пациент|покупател|гост)(?:[аеуьяю]|ом|ем)?|звонящ\w+"
    r"|(?:the )?(?:caller|customer|user|client|patient|guest))"
)
PROHIBITION = (
    r"(?:never|do not|don['’]t|must not|avoid|никогда|нельзя|запрещено|ни в коем случае"
    r"|не (?:нужно|надо|следует)|не \w+(?:ай|яй|уй|ать|ять|ить|ри|си|ди)(?:те)?)\b"
)
NEVER = _pattern(rf"^{LEAD_IN}{PROHIBITION}|\b(?:never|никогда не|не (?:использ|вызыва|отправля)(?:уй|й|ова|т))")

_CALL = r"(?:звонок|разговор|диалог|вызов|беседу)"
HANG_UP = _pattern(
    rf"\b(?:заверш|законч|оконч|сброс|прекрат)\w+ {_CALL}|\b(?:полож|повес)\w+ трубку"
    r"|^(?:заверши|закончи)(?:ть|те)?\W*$"
    r"|\b(?:end|finish|close|terminate) (?:the |this )?(?:call|conversation|chat)\b|\bhang up\b"
)
TRANSFER = _pattern(
    rf"^(?:перевед|перевес|переключ|соедин)\w+\b.{{0,40}}\b(?:{_CALL}|оператор|менеджер|специалист|администратор"
    r"|человек|сотрудник|регистратур|врач|отдел)"
    rf"|^(?:transfer|connect)(?:\W*$| (?:the call|them|{CALLER}|to|with)\b)"
)
MENTIONS_TRANSFER = _pattern(r"\btransfer|\bперев[ео]д|\bперевест|\bпереключ|\bсоедин")
GO_TO = _pattern(
    r"(?:\b(?:пере[йх]|верн|возвра|повтор|начн|продолж)\w+(?: \w+){0,2} (?:шаг\w*|пункт\w*|этап\w*|п\.)"
    r"|\b(?:go|return|skip|jump|continue|proceed|repeat|start|back)(?: \w+){0,2} step)\s*[№#]?\s*(\d+(?:\.\d+)*)"
)

OTHERWISE = _pattern(r"(?:а\s+)?(?:иначе|в противном случае|в остальных случаях|otherwise|else)\b[\s,:—–-]*")
_IF = r"если|в случае,? если|в случае|при условии,? что|if|unless|in case"
LEADING_IF = _pattern(rf"{LEAD_IN}(?:только |only )?({_IF}|когда|when)\b[\s,]*")
TRAILING_IF = _pattern(rf"[\s,(]+(?:но |but )?(?:(?:только|лишь|only) (?:{_IF}|когда|when)|({_IF}))\b[\s,]*")
ON_REQUEST = _pattern(
    rf"(?:(?:только|лишь|only) )?\b(?:по (?:просьбе|желанию|требованию)(?: {CALLER})?|по запросу {CALLER}"
    rf"|при необходимости|(?:up)?on request|at {CALLER}['’]s request)\b"
)
# In "ask if they can come", "if" means "whether".
WHETHER = _pattern(
    rf"\b(?:ask|check|find out|see|confirm|know|determine|verify|clarify)(?: them| with)?(?: {CALLER})?$"
)

FUNCTION_WORDS = """
    a an the this that these those of for from to in into on at by with about as is are was be been it its they them
    their he she his her you your we our and or which what who whom whether if do does would will can could should
    want wants like s variable value caller customer user client said given named
    в во на у о об от до из к с со по за для и или а ли же бы это этот эту он она они его ее их ему ей вы вас вам ваш
    ваше вашу который которую которое какой какую какая какое каком что чтобы как хочет переменную переменная значение
    клиент клиента клиенту клиентом собеседник собеседника собеседнику собеседником абонента пользователя
    названный названную названное ходе диалога разговора
"""
VAGUE_WORDS = "number type kind id code номер тип вид код данные информация"
SYNONYMS = {
    "date": "when day дата когда день дня",
    "name": "имя имени зовут фио обращаться",
    "phone": "telephone mobile телефон",
    "email": "mail почта",
    "time": "время времени",
    "count": "many quantity сколько количество",
}
