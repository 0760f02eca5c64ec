"""The Russian and English words by which an instruction's lines are read."""

import re


def _russian(verbs: str) -> str:
    """Imperatives and infinitives; an imperative may be plural."""
    return "|".join(
        f"{verb[:-2]}(?:те)?(?:сь|ся)" if verb.endswith(("сь", "ся")) else f"{verb}(?:те)?" for verb in verbs.split()
    )


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


QUOTE_MARK = "\ue000"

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
    + "|"
    + _russian("установи установить присвой присвоить")
    + r"|save|store|record|write|put(?! (?:\w+ ){1,2}through)|set|note|remember|wait"
)
TELL_VERBS = (
    _russian(
        "скажи сказать сообщи сообщить озвучь озвучить назови назвать произнеси произнести ответь ответить "
        "объясни объяснить расскажи рассказать предупреди предупредить напомни напомнить подтверди подтвердить "
        "прочитай прочитать зачитай зачитать перечисли перечислить повтори повторить сообщай"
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
        "соедини соединить перейди перейти переходи вернись вернуться сделай сделать переводи "
        "завершай отправляй вызывай пропусти пропустить передай передать посчитай посчитать рассчитай рассчитать "
        "убедись убедиться"
    )
    + "|use|call|send|run|look|book|cancel|invoke|execute|check|find|search|fetch|create|submit|verify"
    + r"|end|hang up|finish|transfer|connect|go|return|skip|jump|continue|proceed|forward|put (?:\w+ ){1,2}through"
    + "|calculate|make sure"
)
ANY_VERB = f"{SAY_VERBS}|{ASK_VERBS}|{NOTE_VERBS}|{ACT_VERBS}"

LEAD_IN = (
    r"(?:(?:затем|потом|далее|сначала|после этого|в (?:конце|начале)(?: разговора| звонка| диалога)?"
    r"|обязательно|вежливо|кратко|также|тогда|то|и|а"
    r"|then|next|first|finally|also|now|and|please|politely|briefly|after that"
    r"|at the (?:end|start|beginning)(?: of the (?:call|conversation))?"
    r"|нужно|надо|необходимо|следует|ты должен|you (?:must|should|need to)(?! not)),?\s+){0,5}"
)
CALLER = (
    r"(?:(?:клиент|собеседник|абонент|пользовател|пациент|покупател|гост)(?:[аеуьяю]|ом|ем)?|звонящ\w+"
    r"|(?:the )?(?:caller|customer|user|client|patient|guest))"
)
PROHIBITION = (
    r"(?:never|do not|don['’]t|must not|avoid|under no circumstances|никогда|нельзя|запрещено|ни в коем случае"
    r"|не (?:нужно|надо|следует)|не \w+(?:ай|яй|уй|ать|ять|ить|ри|си|ди)(?:те)?)\b"
)
NEVER = pattern(
    rf"^{LEAD_IN}{PROHIBITION}|\b(?:never|никогда не|не (?:использ|вызыва|отправля)(?:уй|й|ова|т))"
    r"|\b(?:(?:must|should|may|shall|can)(?: ?not|n['’]t)|not allowed to|no need to) (?:be )?(?:use|call|sen[dt]|run)"
    r"|\b(?:использовать|вызывать|отправлять) (?:нельзя|запрещено|не (?:нужно|надо|следует))"
    r"|\b(?:нельзя|запрещено|не (?:нужно|надо|следует|должен)) (?:использовать|вызывать|отправлять)"
)
DO_NOT_FORGET = pattern(
    rf"^{LEAD_IN}(?:(?:(?:do not|don['’]t|never) forget|remember|make sure|be sure) to|не забудь(?:те)?) "
)
RULED_OUT = pattern(
    r"(?:,|\b(?:and|but|а|но)) (?:not|не) [\w-]+(?=[\s.]*$)"
    r"|\b(?:instead of|rather than|without(?: \w+ing)?|вместо|без(?: вызова)?) [\w-]+"
)
MANNER = pattern(
    r"(?:always |всегда )?(?:be|stay|speak|talk|keep (?:it|your|answers|replies)|будь(?:те)?|говори(?:те)?"
    r"|общай(?:ся|тесь)|отвечай(?:те)?|обращай(?:ся|тесь))\b(?!:|,? (?:about|that|об?|про|что)\b)"
)
YES_OR_NO = pattern(r"\b(?:ли|whether|if)\b")
CONSENT = pattern(rf"{YES_OR_NO.pattern}|соглас|подтвер|confirm|agree")
APPROVAL = pattern(r"correct|right|ok(?:ay)?|fine|верн\w+|верен|правильн\w+|устраивает|подходит|хорошо")
DISAPPROVAL = pattern(r"wrong|incorrect|неверн\w+|неверен|неправильн\w+")
REPEATS = pattern(r"repeat|повтор")

_CALL = r"(?:звонок|разговор|диалог|вызов|беседу)"
HANG_UP = pattern(
    rf"\b(?:заверш|законч|оконч|сброс|прекрат)\w+ {_CALL}|\b(?:полож|повес)\w+ трубку"
    r"|^(?:(?:заверши|закончи)(?:ть|те)?|конец(?: разговора)?|stop(?: here| there)?|end|finish)\W*$"
    r"|\b(?:end|finish|close|terminate) (?:the |this )?(?:call|conversation|chat)\b|\bhang up\b"
)
TRANSFER = pattern(
    rf"^(?:перев[ео]д|перевес|переключ|соедин)\w+\b.{{0,40}}\b(?:{_CALL}|оператор|менеджер|специалист|администратор"
    r"|человек|сотрудник|регистратур|врач|отдел)"
    rf"|^hand (?:\w+ ){{0,2}}over\b|^put (?:\w+ ){{1,2}}through\b|^forward the call\b"
    rf"|^(?:transfer|connect)(?:\W*$| (?:the call|them|{CALLER}|to|with)\b)"
)
MENTIONS_TRANSFER = pattern(r"\btransfer|\bперев[ео]д|\bперевест|\bпереключ|\bсоедин")
OFFERS = pattern(r"(?:offer|предлож\w+)\b")

OTHERWISE = pattern(
    r"(?:а\s+)?(?:иначе|в противном случае|(?:в|во всех) (?:остальных|других) случаях|otherwise|else"
    r"|in (?:all|any) other cases?)\b[\s,:—–-]*"
)
_IF = r"если|в случае,? если|в случае|при условии,? что|if|unless|in case(?: of)?"
_IF += r"|in the event (?:that|of)|provided that|as long as|(?:provided|assuming)(?= the| they| it)"
_WHEN = r"когда|when(?:ever)?"
_IN_CASE_OF = r"при(?= (?:отмен|отказ|(?:не)?согласи|подтверждени|ошибк|наличи|отсутстви|успех)[еи]\b)"
_AFTER_CONSENT = (
    rf"(?:once|after|как только|после того,? как)(?= (?:{CALLER}|they) (?:confirm|agree|accept|подтверд|соглас))"
    r"|после(?= подтверждения| согласия)"
)
_IF += f"|{_AFTER_CONSENT}"
LEADING_IF = pattern(rf"{LEAD_IN}(?:только |only )?({_IF}|{_WHEN}|{_IN_CASE_OF}|provided|should(?= {CALLER}))\b[\s,]*")
TRAILING_WHEN = pattern(rf"[\s,]+(?:{_WHEN}|{_IN_CASE_OF})\b\s*")
# Only after these does "when" set a condition: "check with LOOK when it arrives" has none.
PLAIN_ACTION = pattern(
    rf"{LEAD_IN}(?:(?:use|call|send|run|invoke|execute|вызов\w+|вызвать|использ\w+|отправ\w+|выполни\w*|запусти\w*)"
    r"(?: the| инструмент| запрос)? [\w-]+(?: tool| request)?"
    r"|(?:end|hang|transfer|go|заверш\w+|переве\w+|перей\w+)\b[^,]*)"
)
AFTERWARDS = pattern(
    rf"{LEAD_IN}(?!{_AFTER_CONSENT})(?:(?:once|after|as soon as|как только|после того,? как)\b(?! that| this| \d)"
    rf"|(?:when|когда)(?= (?:you\b|done|finished|ready|all\b|everything|ты\b|вс[её]\b|\w+(?:ешь|ишь)\b"
    rf"|(?:{CALLER}|they) (?:has |have )?(?:give|provide|name|dictate|назов|назва|продикт)"
    r"|[^,]{0,60}\b(?:collected|known|получен\w?|собран\w?|извест\w+)\b)))\s*"
)
ACTS = pattern(rf"{LEAD_IN}(?:{ANY_VERB})\b")
ASKS = pattern(rf"{LEAD_IN}(?:{ASK_VERBS})\b")
NOT_YET_GIVEN = pattern(
    r"(?:[\w ]{0,30} )?(?:not|\w+n['’]t|не) (?:yet |already |been )?"
    r"(?:know|give|provide|said|named|назва|указа|сообщи|извест)\w*(?: it| them| его| е[её])?(?: yet| already| ранее)?"
    r"|(?:it is |он |она )?(?:unknown|missing|неизвест\w+)"
)
TRAILING_IF = pattern(rf"[\s,(]+(?:но |but )?(?:(?:только|лишь|only) (?:{_IF}|когда|when)|({_IF}))\b[\s,]*")
ON_REQUEST = pattern(
    rf"(?:(?:только|лишь|only) )?\b(?:по (?:просьбе|желанию|требованию)(?: {CALLER})?|по запросу {CALLER}"
    rf"|при необходимости|(?:up)?on request|at {CALLER}['’]s request)\b"
)
_WISHES = r"(?:по)?прос(?:ит|ил[аи]?)|(?:за)?хочет|(?:по)?желает|(?:по)?требует|настаивает"
_WISHES += r"|ask(?:s|ed)?|request(?:s|ed)?|wants?|wish(?:es)?|insists?|would like"
BARE_WISH = pattern(
    rf"(?:(?:{CALLER}|they|он|it is|you are) )?(?:(?:сам|явно|прямо|об этом|этого|has|explicitly|clearly) )*"
    rf"(?:{_WISHES})(?: (?:you|to|for|on|it|that|this|one|so|do|explicitly|by|об|этом|этого|сам|{CALLER}))*"
)
CALLERS_WORDS = pattern(rf"(?:{CALLER}|they|он) (?:\w+ )?(?:{_WISHES}|says?|said|сказал|скажет|говорит)\b")
NOT_UNLESS = pattern(
    rf"{LEAD_IN}(?:(?:never|do not|don['’]t) (?:use|call|send|run|invoke)"
    r"|(?:никогда )?не (?:вызыва|использ|отправля|запуска)\w+)"
    r"(?: the| инструмент| запрос)?(?: tool| request)? (?P<name>[\w-]+)(?: tool| request)?,? "
    r"(?:(?:unless|except (?:if|when)|кроме (?:случа\w+|как),? (?:когда|если)) (?P<condition>.+)"
    r"|(?:если|пока)(?: только)? (?P<subject>[^,]*?)\bне (?P<claim>[^,]+)"
    rf"|(?:без (?:явной )?просьбы(?: {CALLER})?|without being asked)\W*)"
)
# In "ask if they can come", "if" means "whether".
WHETHER = pattern(rf"\b(?:ask|check|find out|see|confirm|know|determine|verify|clarify)(?: them| with)?(?: {CALLER})?$")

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
    "status": "статус",
    "total": "сумма",
    "price": "cost цена стоимость",
    "address": "адрес",
    "count": "many quantity сколько количество",
}
