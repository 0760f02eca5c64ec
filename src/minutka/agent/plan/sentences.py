"""Cuts one line of an instruction into conditions and clauses, leaving quoted text whole."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from minutka.agent.plan import vocabulary as words
from minutka.agent.plan.vocabulary import ANY_VERB, LEAD_IN, PROHIBITION

_QUOTED = re.compile(
    r"«((?:[^«»]|«[^«»]*»)*)»|\"([^\"]*)\"|“([^“”]*)”|„([^„“”]*)[“”]|`([^`]*)`|(?<![\w'])'((?:[^']|(?<=\w)'(?=\w))+)'(?!\w)"
)
_MARK = "\ue000"
_MARKED = re.compile(rf"{_MARK}(\d+){_MARK}")
_SENTENCE_BREAK = re.compile(
    rf"(?<=[.!?{_MARK}])\s+(?=[A-ZА-ЯЁ])|;\s+|,\s+(?=(?i:(?:а\s+)?иначе|а если|otherwise|else|but if|or if)\b)"
)
_JOINT = r"(?:,\s*|\s+(?=(?:и|а|затем|потом|and|then)\s))"
_CLAUSE_BREAK = re.compile(rf"{_JOINT}(?:но |but )?{LEAD_IN}(?=(?:{ANY_VERB})\b|{PROHIBITION})", re.IGNORECASE)
_CONDITION_ENDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:\s*[,:—–→]\s*|\s+-+>?\s+|\s+(?=(?:то|then)\s)){LEAD_IN}(?=(?:{ANY_VERB})\b|{PROHIBITION}|{_MARK}|$)",
        r"\s*(?:[,—–→]|:(?!\d)|\s-+>?\s|\sthen\s)\s*(?:то\s+)?",
        rf"(?<=\w\w)(?<!\bto)(?<!\bis)(?<!хочет)(?<!просит)\s+(?=(?:{ANY_VERB})\b.*\w)",
    )
]


@dataclass
class Clause:
    marked: str
    quotes: list[str]

    @property
    def prose(self) -> str:
        return _MARKED.sub(" ", self.marked).strip()

    @property
    def quoted(self) -> list[str]:
        return [self.quotes[int(index)] for index in _MARKED.findall(self.marked)]

    @property
    def text(self) -> str:
        return _MARKED.sub(lambda mark: f"«{self.quotes[int(mark[1])]}»", self.marked).strip()


@dataclass
class Passage:
    """Clauses that apply together, under one condition or none."""

    condition: str | None = None
    negated: bool = False
    otherwise: bool = False
    clauses: list[Clause] = field(default_factory=list)


def read_passages(line: str, is_name: Callable[[str], bool]) -> list[Passage]:
    quotes: list[str] = []

    def mark(match: re.Match[str]) -> str:
        inner = (match[match.lastindex or 0]).strip()
        if is_name(inner):
            return inner
        quotes.append(inner)
        return f"{_MARK}{len(quotes) - 1}{_MARK}"

    passages: list[Passage] = []
    governs_next = True
    for sentence in _SENTENCE_BREAK.split(
        _QUOTED.sub(mark, " ".join(line.replace(_MARK, "").replace("**", "").split()))
    ):
        passage, leading = _read_sentence(sentence, quotes, is_name)
        guarded = passage.condition is not None or passage.otherwise
        if passages and not guarded and governs_next:
            passages[-1].clauses += passage.clauses
        elif passages and not passage.clauses and passages[-1].condition is None and not sentence.endswith(":"):
            passages[-1].condition, passages[-1].negated = passage.condition, passage.negated  # "Use X. Only if asked."
        else:
            passages.append(passage)
            governs_next = leading or not guarded
    return passages


def _read_sentence(sentence: str, quotes: list[str], is_name: Callable[[str], bool]) -> tuple[Passage, bool]:
    passage, condition, keyword = Passage(), None, ""
    sentence = re.sub(r"^(?:but|or|но)\s+", "", sentence, flags=re.IGNORECASE)
    if otherwise := words.OTHERWISE.match(sentence):
        passage.otherwise, sentence = True, sentence[otherwise.end() :]
    leading = words.LEADING_IF.match(sentence)
    if leading and not _is_question(sentence):
        keyword, rest = leading[1], sentence[leading.end() :]
        # In «если цель — отменить» the dash stands for "is", and does not end the condition.
        subject = re.match(r"(?:переменная )?\{?([\w-]+)\}? [—–-] \S", rest)
        start = subject.end() if subject and is_name(subject[1]) else 0
        end = next(filter(None, (pattern.search(rest, start) for pattern in _CONDITION_ENDS)), None)
        condition, sentence = (rest[: end.start()], rest[end.end() :]) if end else (rest, "")
    elif words.NEVER.match(sentence):
        pass  # "never do X unless Y" stays a prohibition
    elif trailing := _trailing_condition(sentence):
        keyword, condition, sentence = trailing[1] or "", sentence[trailing.end() :], sentence[: trailing.start()]
    elif words.ON_REQUEST.search(sentence):
        condition, sentence = sentence, words.ON_REQUEST.sub("", sentence)
    if condition is not None:
        passage.condition, passage.negated = Clause(condition.strip(" .,:)"), quotes).text, keyword.lower() == "unless"
    parts = (re.sub(f"^{LEAD_IN}", "", part.strip(" ,"), flags=re.IGNORECASE) for part in _CLAUSE_BREAK.split(sentence))
    passage.clauses = [Clause(part, quotes) for part in parts if re.search(r"\w", part)]
    return passage, bool(leading or otherwise)


def _is_question(sentence: str) -> bool:
    return sentence.endswith("?") and "," not in sentence


def _trailing_condition(sentence: str) -> re.Match[str] | None:
    for found in words.TRAILING_IF.finditer(sentence):
        before = sentence[max(found.start() - 80, 0) : found.start()]
        is_reported_speech = re.search(r"\b(?:что|that)$", before)
        if not (words.WHETHER.search(before) or is_reported_speech):
            return found
    return None
