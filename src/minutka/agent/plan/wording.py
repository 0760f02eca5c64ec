"""Turns an instruction's words into the agent's own speech by rule: every question, and a line's fallback."""

import re
from collections.abc import Mapping

from minutka.agent.definition import Language, Variable
from minutka.agent.plan import vocabulary as words
from minutka.agent.plan.matching import gist
from minutka.agent.plan.moves import Say
from minutka.agent.plan.vocabulary import CALLER

_COURTESIES = {
    words.GREET_VERBS: {"ru": "Здравствуйте!", "en": "Hello!"},
    words.THANK_VERBS: {"ru": "Спасибо!", "en": "Thank you!"},
    words.PART_VERBS: {"ru": "Всего доброго!", "en": "Goodbye!"},
    words.SORRY_VERBS: {"ru": "Извините, пожалуйста.", "en": "I'm sorry."},
}
_TO_WHOM = rf"(?:\s+(?:у |from |to )?(?:{CALLER}|them|него|ему)\b(?!['’]))?"
_OPENING_VERB = re.compile(
    rf"(?:{words.TELL_VERBS}|{words.ASK_VERBS}|{words.NOTE_VERBS})\b{_TO_WHOM}(?:\s+(?:for|about)\b)?\s*", re.IGNORECASE
)
_FOR_THE_CALLER = r"to \w+ you"
_AS_YOU = [
    (rf"\b{CALLER}['’]s\b|\btheir\b", "your"),
    (r"\b(?:the (?:caller|customer|user|client|patient|guest)|they) (?:is|are)\b", "you are"),
    (r"\b(?:the (?:caller|customer|user|client|patient|guest)|they) (?:has|have)\b", "you have"),
    (r"\b(?:the (?:caller|customer|user|client|patient|guest)|they) (?:was|were)\b", "you were"),
    (r"\bthe (?:caller|customer|user|client|patient|guest) (\w{3,}[^s\W])s\b", r"you \1"),
    (r"\s+(?:of|from) the (?:caller|customer|user|client|patient|guest)\b(?!['’])", ""),
    (r"\b(?:the (?:caller|customer|user|client|patient|guest)|they|them)\b", "you"),
    (r"\bу (?:клиента|собеседника|абонента|пациента|него)\b", "у вас"),
    (r"\s+(?:клиента|собеседника|абонента|пациента|пользователя|звонящего)\b", ""),
    (r"\b(?:клиенту|собеседнику|абоненту|пациенту|ему)\b", "вам"),
    (r"\b(?:клиент|собеседник|абонент|пациент)\b|(?<!что )\bон\b", "вы"),
]
_RUSSIAN_QUESTION_WORD = re.compile(
    r"(?:(?:в|на|с|из|к|по|у|для|во) )?(?:когда|где|куда|откуда|сколько|как\w*|что|чего|кто|кому|почему|зачем|чем)\b"
    r"|.{0,40}\bли\b",
    re.IGNORECASE,
)
_NOT_FEMININE = r"имя|время|(?!к[оа]мпания)\w+[ае]ния|условия|номера|адреса|имена|места|числа|города|права"
_HOW_TO_HELP = words.pattern(r"how (?:you|we) (?:can|may) help(?: \w+){0,2}|чем (?:\w+ ){0,3}помочь")
_ENGLISH_QUESTION_WORD = re.compile(r"(?:when|where|what|which|who|why|how|whether|if)\b", re.IGNORECASE)


def courtesy(text: str, language: Language) -> str | None:
    found = (said for verbs, said in _COURTESIES.items() if re.match(rf"(?:{verbs})\b", text, re.IGNORECASE))
    return next(found, {}).get(language)


def is_bare_courtesy(text: str) -> bool:
    return re.fullmatch(rf"(?:{'|'.join(_COURTESIES)})(?:\s+(?:с |перед )?{CALLER}| them)?\W*", text, re.I) is not None


def is_courteous(say: Say) -> bool:
    """Whether it is only a thanks, an apology or a goodbye."""
    said = {text.strip("!.") for texts in _COURTESIES.values() for text in texts.values()}
    said |= {"До свидания", "Thanks", "Thank you for calling", "Спасибо за звонок", "Sorry"}
    return not say.line and said.issuperset(re.split(r"[.!]+ ", say.text.rstrip(".!")))


def statement(text: str, language: Language) -> str:
    if (polite := courtesy(text, language)) and "{" not in text:
        return polite
    opening = _OPENING_VERB.match(text)
    rest = text[opening.end() :] if opening else text
    reported = re.match(r"[,:]?\s*(?:что|that)\s+|:\s*", rest, re.IGNORECASE)
    rest = _addressed(rest[reported.end() :] if reported else rest)
    if opening and rest.startswith("to "):
        rest = f"Please {rest[3:]}"
    # What follows «сообщить» is in the accusative, which only reads well after the same verb.
    if opening and not reported and language == "ru" and not rest.startswith("{"):
        rest = f"Сообщаю{'' if rest.startswith(',') else ' '}{rest}"
    return _sentence(rest, ".")


def result(name: str, language: Language) -> str:
    return f"{'Результат' if language == 'ru' else 'The result'}: {{{name}}}."


def read_back(variables: Mapping[str, Variable], language: Language) -> str:
    values = "; ".join(f"{label_for(name, variable)} — {{{name}}}" for name, variable in variables.items())
    return f"Давайте проверим: {values}. Всё верно?" if language == "ru" else f"Let me check: {values}. Is that right?"


def offer(text: str, language: Language) -> str:
    opening = _OPENING_VERB.match(text)
    subject = _addressed(text[opening.end() :] if opening else text).strip(" ,.:")
    if language == "ru":
        return f"Могу предложить {subject}. Хотите?"
    return f"Would you like {'me ' if re.match(_FOR_THE_CALLER, subject) else ''}{subject}?"


def question_from_line(text: str, language: Language) -> str:
    opening = _OPENING_VERB.match(text)
    subject = (text[opening.end() :] if opening else text).strip(" ,.:")
    if not opening and subject.endswith("?"):
        return subject
    if _HOW_TO_HELP.fullmatch(subject):
        return "Чем могу помочь?" if language == "ru" else "How can I help?"
    if language == "en" and subject.startswith("to "):
        return _sentence(f"Please {_addressed(subject[3:])}", ".")
    return _question(re.sub(r"^(?:назвать|продиктовать|указать|сообщить)\s+", "", subject), language)


def question_for(name: str, variable: Variable, language: Language) -> str:
    subject = label_for(name, variable)
    if language == "ru" and not _RUSSIAN_QUESTION_WORD.match(subject):
        subject = _accusative(subject)
    return _question(subject, language)


def label_for(name: str, variable: Variable) -> str:
    """A few words by which the caller knows a variable."""
    opening = re.split(r"[,(:;]|\s[—–-]\s|\s(?:в формате|in the format)\b", gist(variable.description))[0].strip()
    opening = re.sub(r"(?i)^(?:an? )?(?:boolean )?flag (?:indicating |showing )?(?=if |whether )", "", opening)
    return _lowered(_addressed(opening) or re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _question(subject: str, language: Language) -> str:
    subject = _lowered(_addressed(subject).rstrip("?"))
    if language == "ru":
        is_clause = _RUSSIAN_QUESTION_WORD.match(subject)
        return f"Подскажите, пожалуйста, {subject}?" if is_clause else f"Назовите, пожалуйста, {subject}."
    has_article = _ENGLISH_QUESTION_WORD.match(subject) or re.match(r"(?:the|an?|your)\b", subject)
    return f"Could you tell me {'' if has_article else 'the '}{subject}?"


def _addressed(text: str) -> str:
    """An instruction speaks of the caller; the agent speaks to them."""
    pieces = re.split(r"(\{[^{}]*\}|«[^«»]*»)", text)
    for index in range(0, len(pieces), 2):
        for pattern, replacement in _AS_YOU:
            pieces[index] = re.sub(pattern, replacement, pieces[index], flags=re.IGNORECASE)
    return re.sub(r"\b(\w+)(?= ли вы\b)|(?<=\bвы )(\w+)", lambda verb: _plural(verb[0]), "".join(pieces)).strip()


def _plural(word: str) -> str:
    irregular = {"хочет": "хотите", "согласен": "согласны", "доволен": "довольны", "должен": "должны"}
    if word.lower() in irregular:
        return irregular[word.lower()]
    for ending, plural in (("ется", "етесь"), ("ится", "итесь"), ("лся", "лись"), ("готов", "готовы"), ("сан", "саны")):
        if word.lower().endswith(ending):
            return word[: -len(ending)] + plural
    return word + "е" if word.endswith(("ет", "ёт", "ит")) else word + "и" if word.endswith("л") else word


def _accusative(phrase: str) -> str:
    """Only feminine nouns, and the adjectives before them, change: «удобная дата» becomes «удобную дату»."""

    def changed(match: re.Match[str]) -> str:
        adjectives = re.sub(r"яя\b", "юю", re.sub(r"ая\b", "ую", match[1]))
        return adjectives + match[2] + {"а": "у", "я": "ю"}[match[3]]

    return re.sub(rf"^((?:\w+(?:ая|яя) )*)(?!(?:{_NOT_FEMININE})\b)(\w{{2,}})([ая])\b", changed, phrase)


def _lowered(text: str) -> str:
    return text[:1].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text


def _sentence(text: str, stop: str) -> str:
    text = text.strip(" ,:;")
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else stop)
