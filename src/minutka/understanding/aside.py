"""Answers a side question with a sentence of the instruction, word for word, so that nothing is invented."""

import re

from minutka.agent.definition import Language
from minutka.agent.words import stems
from minutka.models import Model
from minutka.understanding.asking import Task, one_line, pick

_QUESTION = re.compile(
    r"\?|\b(what|when|where|which|who|why|how|do you|are you|is (it|there)|can i|tell me|wonder\w*"
    r"|что|когда|где|как\w*|кто|почему|зачем|скольк\w+|куда|ли|можно|подскаж\w+|скажите)\b",
    re.IGNORECASE,
)
_SCRIPTED = re.compile(
    r"(?:if|when|если|когда|на вопрос)\b.*\bask.*?\b(?:say|answer|reply|tell (?:them|the \w+))(?: that)?[:,]? (.+)"
    r"|(?:если|когда|на вопрос)\b.*?\b(?:скажи|отвечай|ответь|говори|сообщи)(?:те)?(?:, что)?[:,]? (.+)",
    re.IGNORECASE,
)
_DIRECTION = re.compile(
    r"^(please |always |only )?(you(?! can (pay|return|order|pick|park|find|reach))|your|be|speak|talk|answer|reply"
    r"|respond|ask|say|tell|use|keep|greet|help|act|stay|avoid|never|do not|don't|offer|thank|follow|remember|make"
    r"|try|call|address|transfer|end|confirm|get|start|apologi[sz]e)\b"
    r"|\b(the|a) (caller|user)\b|\b(never|do not|don't) (tell|say|reveal|mention|share|disclose)\b"
    r"|^(вы|ваша задача|не \w+(ть|ти))\b|\b(ты|тебя|тебе|тво[йяеёи]\w*|собеседник\w*|будь(те)?)\b"
    r"|\b(\w{2,}[ая]й(ся|те)?|\w+уй(ся|те)?|говори\w*|скажи|спроси|сообщи|уточни|предложи|переведи|держи|помни)\b(?<!трамвай)"
    r"(?<!случай)(?<!китай)",
    re.IGNORECASE,
)
_ASKS_IF_OPEN = re.compile(
    r"\b(are you|you are|you're|is it)( \w+)? (open|closed)\b(?! to)|\b(вы|у вас)( \w+)? (от|за)крыт[оы]\b"
    r"|\b(завтра|сегодня|выходны\w+|праздник\w*|суббот\w+|воскресень\w+|вечером|утром)( вы)? (работаете|открыт[оы])\b"
    r"|\bработаете( ли)?( вы)?( в| по| на)? (завтра|сегодня|выходны|праздник|суббот|воскресень|вечером|утром)",
    re.IGNORECASE,
)
_HOURS = re.compile(r"\b(open|opening hours|работаем|открыты|(часы|режим|график) работы)\b.*(\d|day|дн|сут)", re.I)
_ASKS_FOR_A_FACT = re.compile(r"\b(how much|how long|how does|what about|скольк\w+|поч[её]м|что с)\b", re.IGNORECASE)
_OWN_CASE = re.compile(r"\b(my|our|мо(й|я|[её]|и|его|ей|ю))\b", re.IGNORECASE)
_NONE = "none"
_MOST_FACTS = 60

_TASK = Task(
    "A caller says something to a company's agent. If it is a question, and one of the facts answers it, wholly or in "
    'part, give the number of that fact. Otherwise answer "none".',
    {
        "en": [
            ("1. We close at six.\n2. Parking is free.\nCaller: Do I have to pay to leave my car?", "2"),
            ("1. Repairs take a week.\n2. We are on Mill Lane.\nCaller: How much is a repair?", _NONE),
            ("1. We sell flowers.\nCaller: Can you find me a bouquet?", _NONE),
            ("1. Wrapping is free for members.\n2. We are on Mill Lane.\nCaller: What do you charge to wrap it?", "1"),
            ("1. Lessons last an hour.\n2. Cards are accepted.\nCaller: how long is one lesson", "1"),
        ],
        "ru": [
            ("1. Мы закрываемся в шесть.\n2. Парковка бесплатная.\nCaller: А за машину платить надо?", "2"),
            ("1. Ремонт занимает неделю.\n2. Мы на Лесной улице.\nCaller: Сколько стоит ремонт?", _NONE),
            ("1. Мы продаём цветы.\nCaller: Можете подобрать мне букет?", _NONE),
            ("1. Упаковка бесплатна по клубной карте.\n2. Мы на Лесной улице.\nCaller: Почём упаковка?", "1"),
            ("1. Урок длится час.\n2. Принимаем карты.\nCaller: а долго идёт занятие", "1"),
        ],
    },
)


async def answer_aside(model: Model, language: Language, *, background: str, words: str) -> str | None:
    facts = facts_in(background)[:_MOST_FACTS] if _QUESTION.search(words) else []
    if not facts:
        return None
    # A small model does not see that "every day" answers a question about Sunday.
    if _ASKS_IF_OPEN.search(words) and (hours := [said for _, said in facts if _HOURS.search(said)]):
        return " ".join(hours[:2])
    numbered = {str(number): fact for number, fact in enumerate(facts, 1)}
    case = "".join(f"{number}. {shown}\n" for number, (shown, _) in numbered.items()) + f"Caller: {one_line(words)}"
    number = await pick(model, language, _TASK, case, [*numbered, _NONE])
    return numbered[number][1] if number in numbered else _on_the_same_subject(facts, words)


def _on_the_same_subject(facts: list[tuple[str, str]], words: str) -> str | None:
    """A small model passes over a fact that answers only in part, though it opens with the very thing asked about."""
    if not _ASKS_FOR_A_FACT.search(words) or _OWN_CASE.search(words):
        return None
    asked = {word for word in stems(words) if len(word) > 4}
    found = [said for _, said in facts if asked.intersection(stems(said)[:1])]
    return found[0] if len(found) == 1 else None


def facts_in(background: str) -> list[tuple[str, str]]:
    """The sentences that a caller may hear, each as written and as said. Directions to the agent are left out."""
    facts = []
    for piece in re.split(r"\n|(?:(?<=\w{3}[.!?])|(?<=[\d»”\"][.!?]))\s+(?=[A-ZА-ЯЁ])", background):
        sentence = piece.strip(" \t-*•")
        if scripted := _SCRIPTED.match(sentence):
            said = (scripted[1] or scripted[2]).strip('«»“”". ')
        elif _DIRECTION.search(sentence) or sentence.endswith(":") or sentence.startswith("#"):
            continue
        else:
            said = sentence
        if said:
            facts.append((sentence, said[0].upper() + said[1:] + ("" if said[-1] in ".!?" else ".")))
    return facts
