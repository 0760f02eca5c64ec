"""Cuts one line of an instruction into conditions and clauses, leaving quoted text whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from minutka.agent.plan import vocabulary as words
from minutka.agent.plan.guards import Terms, split_condition
from minutka.agent.plan.vocabulary import ANY_VERB, LEAD_IN, PROHIBITION, QUOTE_MARK

Verb: TypeAlias = Literal["greet", "say", "question", "ask", "note", "act"]

_QUOTED = re.compile(
    r"«((?:[^«»]|«[^«»]*»)*)»|\"([^\"]*)\"|“([^“”]*)”|„([^„“”]*)[“”]|`([^`]*)`|(?<![\w'])'((?:[^']|(?<=\w)'(?=\w))+)'(?!\w)"
)
_MARKED = re.compile(rf"{QUOTE_MARK}(\d+){QUOTE_MARK}")
_SENTENCE_BREAK = re.compile(
    rf"(?<=[.!?{QUOTE_MARK}])\s+(?=[A-ZА-ЯЁ])|;\s+|,\s+(?=(?i:(?:а\s+)?иначе|а если|otherwise|else|but if|or if)\b)"
)
_JOINT = r"(?:,\s*|\s+(?=(?:и|а|затем|потом|and|then)\s))"
_CLAUSE_BREAK = re.compile(rf"{_JOINT}(?:но |but )?{LEAD_IN}(?=(?:{ANY_VERB})\b|{PROHIBITION})", re.IGNORECASE)
_LEAD_IN = re.compile(f"^{LEAD_IN}", re.IGNORECASE)
_NEXT_CASE = re.compile(r",\s+(?:and |и )?(?=(?:if|если)\b[^,—–]*[,—–]\s*\S)", re.IGNORECASE)
_AND_IF = words.pattern(rf",?\s+(?:and|и)\s+(?=(?:if|если)\b[^,]*,\s*{LEAD_IN}(?:{ANY_VERB})\b)")
_VERBS: dict[Verb, re.Pattern[str]] = {
    "greet": words.pattern(rf"(?:{words.GREET_VERBS})\b"),
    "say": words.pattern(rf"(?:{words.SAY_VERBS})\b"),
    "question": words.pattern(rf"(?:{words.QUESTION_VERBS})\b"),
    "ask": words.pattern(rf"(?:{words.ASK_VERBS})\b"),
    "note": words.pattern(rf"(?:{words.NOTE_VERBS})\b"),
    "act": words.pattern(rf"(?:{words.ACT_VERBS})\b"),
}
_BEFORE = words.pattern(
    rf"((?:before|перед|прежде чем)\b(?: тем,? как \w+| \w+)[^,]*?)"
    rf"(?:,\s*|\s+(?=(?-i:[a-zа-я]))(?=(?:{ANY_VERB})\b))(\S.*)"
)


@dataclass
class Clause:
    marked: str
    quotes: list[str]

    @property
    def prose(self) -> str:
        return _MARKED.sub(" ", self.marked).strip()

    @property
    def verb(self) -> Verb | None:
        """The kind of verb that it opens with."""
        prose = self.prose
        return next((kind for kind, verbs in _VERBS.items() if verbs.match(prose)), None)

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


def read_passages(line: str, terms: Terms) -> list[Passage]:
    marked, quotes = _mark_quotes(line, terms)
    passages: list[Passage] = []
    governs_next = True
    for sentence in _sentences(marked):
        passage, leading = _read_sentence(sentence, quotes, terms)
        guarded = passage.condition is not None or passage.otherwise
        if passages and not guarded and governs_next:
            passages[-1].clauses += passage.clauses
        elif passages and not passage.clauses and passages[-1].condition is None and not sentence.endswith(":"):
            passages[-1].condition, passages[-1].negated = passage.condition, passage.negated  # "Use X. Only if asked."
        else:
            passages.append(passage)
            governs_next = leading or not guarded
    return passages


def _mark_quotes(line: str, terms: Terms) -> tuple[str, list[str]]:
    """Quoted speech gives way to a numbered mark, so that nothing in it is read as an instruction."""
    quotes: list[str] = []

    def mark(match: re.Match[str]) -> str:
        inner = (match[match.lastindex or 0]).strip()
        if terms.is_name(inner):
            return inner
        quotes.append(inner)
        return f"{QUOTE_MARK}{len(quotes) - 1}{QUOTE_MARK}"

    return _QUOTED.sub(mark, " ".join(line.replace(QUOTE_MARK, "").replace("**", "").split())), quotes


def _sentences(marked: str) -> Iterator[str]:
    for sentence in _SENTENCE_BREAK.split(marked):
        # "If A, do this, if B, do that" is two cases.
        yield from (_NEXT_CASE if words.LEADING_IF.match(sentence) else _AND_IF).split(sentence)


def _read_sentence(sentence: str, quotes: list[str], terms: Terms) -> tuple[Passage, bool]:
    """Also returns whether the sentence opens with its condition."""
    sentence = words.DO_NOT_FORGET.sub("", re.sub(r"^(?:but|or|но)\s+", "", sentence, flags=re.IGNORECASE))
    otherwise = words.OTHERWISE.match(sentence)
    guarded = split_condition(sentence[otherwise.end() :] if otherwise else sentence, terms)
    condition = None if guarded.condition is None else Clause(guarded.condition.strip(" .,:)"), quotes).text
    parts = (_LEAD_IN.sub("", f"{part.strip(' ,')} ").strip() for part in _in_order(guarded.action, terms))
    clauses = [Clause(part, quotes) for part in parts if re.search(r"\w", part)]
    return Passage(condition, guarded.negated, bool(otherwise), clauses), guarded.leads or bool(otherwise)


def _in_order(action: str, terms: Terms) -> list[str]:
    """In "before using BOOK, ask for the name", the request is written first and sent last."""
    before = _BEFORE.fullmatch(action)
    if before and any(map(terms.is_name, before[1].split())):
        return [*_CLAUSE_BREAK.split(before[2]), before[1]]
    return _CLAUSE_BREAK.split(action)
