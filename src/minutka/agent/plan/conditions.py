"""Reads a condition as comparisons of variables where it can, so that it needs no model."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from minutka.agent.definition import Variable
from minutka.agent.names import NAME
from minutka.agent.plan.moves import Comparison, Condition, Operator
from minutka.agent.plan.vocabulary import CALLER
from minutka.agent.template import Ref
from minutka.agent.words import stem, stems, words

_SUBJECT = re.compile(
    rf"(?:(?:the|variable|переменная|значение|переменной|в) )*\{{?({NAME}(?:\.[\w-]+)*)\}}?\s*(.*)", re.IGNORECASE
)
_NEGATION = re.compile(r"^(?:is not|isn['’]t|does not|doesn['’]t|not|не|!(?==)|≠|<>)\s*(?<![а-я])", re.IGNORECASE)
_IS = re.compile(r"^(?:(?:is equal to|equals?|is|are|равн[аоы]|равен|это)\b|==?|[—–:-]\s)\s*", re.IGNORECASE)
_SIZES: dict[Operator, str] = {
    ">=": r">=|≥|at least|от",
    "<=": r"<=|≤|at most|до",
    ">": r">|(?:more|greater|higher) than|over|above|больше(?:,? чем)?|более|выше|превышает",
    "<": r"<|(?:less|fewer|lower) than|under|below|меньше(?:,? чем)?|менее|ниже",
}
_STATES: list[tuple[str, Operator, bool]] = [
    (r"empty|missing|unknown|blank|пуст\w*|отсутствует|неизвест\w+", "empty", False),
    (
        r"set|known|given|found|exists?|present|есть|(?:задан|указан|найден|заполнен|получен)[аоы]?|извест\w+",
        "empty",
        True,
    ),
    (r"|true|yes|да|истин\w+", "true", False),
    (r"false|no|нет|ложь|ложно", "true", True),
]
_WHO = rf"(?:(?:{CALLER}|they|он|the answer is|ответ) )?(?:(?:says?|answers?|ответи[лт]|сказал|говорит) )?«?"
_YES = r"да|yes|so|agrees?|confirms?|accepts?|соглас(?:ен|на|ился|ится)|подтвер(?:ждает|дил|дит)"
_YES += rf"|(?:согласи|подтверждени)[яи](?: {CALLER})?"
_NO = r"нет|no|not|refuses?|declines?|disagrees?|отказ(?:ывается|ался|а|е)|откажется"
_NO += r"|(?:не|do(?:es)? not|do(?:es)?n't) \w+"
_OUTCOME = re.compile(
    rf"(?:the |запрос |инструмент )?({NAME})(?: request)? (?:(fails|failed|(?:returns|returned|finds|found) "
    r"(?:nothing|an error|no results?)|(?:вернул|верн[её]т|выдал|выдаст) ошибку|заверши\w+ (?:с )?ошибкой"
    r"|не (?:сработа\w+|выполн\w+|удал\w+)|ничего не (?:на[шй]\w+|верн\w+))"
    r"|succeeds|succeeded|(?:is|was) successful|(?:выполн\w+|прош[её]л) успешно|успешен|сработал)",
    re.IGNORECASE,
)
_FIGURE = r"(-?\d+(?:[.,]\d+)?)"
_PLAIN_FIGURES = [
    (r"(?<=\d)[ ,](?=\d{3}\b)(?![^«]*»)|[$€£](?=\d)", ""),
    (rf"{_FIGURE} (?:or (?:more|higher|above)|(?:и|или) (?:больше|более|выше))", r">= \1"),
    (rf"{_FIGURE} (?:or (?:less|fewer|lower|below)|(?:и|или) (?:меньше|менее|ниже))", r"<= \1"),
    (r"(?:greater|more) than or equal to|больше или равн[аоы]|больше или равен", ">="),
    (r"less than or equal to|меньше или равн[аоы]|меньше или равен", "<="),
    (rf"^there are ((?:more|fewer|less) than|over|under|at least|at most) {_FIGURE} (\w+)$", r"\3 \1 \2"),
]
_VALUE_HAS_NO_WORDS = ("digits", "phone", "email", "date", "time", "integer", "number")


class ConditionReader:
    def __init__(self, variables: Mapping[str, Variable], requests: Collection[str]) -> None:
        self._variables, self._requests = variables, requests
        self._names = {name.lower(): name for name in variables} | {name: name for name in variables}
        stemmed = Counter(stem(name.lower()) for name in variables)
        self._stems = {stem(name.lower()): name for name in variables if stemmed[stem(name.lower())] == 1}
        self._choices = [
            (name, choice, set(stems(choice)))
            for name, variable in variables.items()
            for choice in variable.listed_choices
            if not choice.isdigit()
        ]

    def read(self, text: str, negated: bool) -> Condition:
        condition = Condition(text, negated=negated)
        if (outcome := _OUTCOME.fullmatch(text)) and outcome[1] in self._requests:
            return replace(condition, outcome=(outcome[1], outcome[2] is None))
        if groups := self._groups(_in_plain_figures(text)):
            return replace(condition, any_of=groups)
        if re.fullmatch(rf"{_WHO}(?:{_YES})»?", text, re.IGNORECASE):
            return replace(condition, answer=True)
        if (no := re.fullmatch(rf"{_WHO}({_NO})»?", text, re.IGNORECASE)) and (
            " " not in no[1] or re.fullmatch(_YES, no[1].split()[-1], re.IGNORECASE)
        ):
            return replace(condition, answer=False)
        return replace(condition, any_of=self.by_choice(text), guessed=True)

    def is_comparison(self, text: str) -> bool:
        return bool(self._groups(_in_plain_figures(text)))

    def is_choice(self, text: str) -> bool:
        return len(text.split()) <= 3 and bool(self.by_choice(text))

    def _groups(self, text: str) -> tuple[tuple[Comparison, ...], ...]:
        groups: list[tuple[Comparison, ...]] = []
        for alternative in _split_outside_quotes(text, "или|or"):
            group = [self._comparison(part) for part in _split_outside_quotes(alternative, "и|and")]
            if all(group):
                groups.append(tuple(filter(None, group)))
            elif groups and (last := groups[-1][-1]).operator == "is" and _is_operand(alternative):
                groups[-1] = (*groups[-1][:-1], replace(last, operands=(*last.operands, alternative.strip("«»"))))
            else:
                return ()
        return tuple(groups)

    def _comparison(self, text: str) -> Comparison | None:
        absent = re.match(r"(?:нет|не|there is no|there are no|no|not) ", text, re.IGNORECASE)
        present = re.match(r"(?:есть|there is an?|there are) ", text, re.IGNORECASE)
        subject = _SUBJECT.fullmatch(text[opening.end() :] if (opening := absent or present) else text)
        if not subject:
            return None
        name, dot, fields = subject[1].partition(".")
        name, claim = self._names.get(name) or self._names.get(name.lower(), ""), subject[2]
        # «Если гостей больше 8» declines the name.
        name = name or (self._stems.get(stem(subject[1].lower()), "") if re.search(r"\d", claim) else "")
        if not name:
            return None
        ref, variable = Ref(name + dot + fields), self._variables[name]
        if opening:
            return None if claim else Comparison(ref, "true", negated=bool(absent))
        claim, negations = _NEGATION.subn("", claim)
        claim, stated = _IS.subn("", claim)
        return _read_claim(Comparison(ref, "is", negated=bool(negations)), claim, bool(stated or negations), variable)

    def by_choice(self, text: str) -> tuple[tuple[Comparison, ...], ...]:
        """ "If they want to cancel" is about the one variable that has such a choice."""
        prose = re.sub(r"\b[A-ZА-ЯЁ_]{2,}\b", "", text)  # a request named CANCEL is not that choice
        said, roots = set(stems(prose)), _roots(prose)
        found = [(name, choice) for name, choice, needed in self._choices if needed and needed <= said]
        found = found or [
            (name, choice) for name, choice, needed in self._choices if needed and _roots(choice) <= roots
        ]
        if len(found) != 1 or re.search(r"\b(?:не|нет|no|not|без|и|или|and|or)\b|n['’]t", text, re.IGNORECASE):
            return ()
        return ((Comparison(Ref(found[0][0]), "is", (found[0][1],)),),)


def _roots(text: str) -> set[str]:
    """Five letters bring together «отмена» and «отменить», which a stemmer leaves apart."""
    return {word if word.isascii() else word[:5] for word in words(text)}


def _in_plain_figures(text: str) -> str:
    for pattern, replacement in _PLAIN_FIGURES:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def _read_claim(comparison: Comparison, claim: str, stated: bool, variable: Variable) -> Comparison | None:
    for operator, sign in _SIZES.items():
        if size := re.fullmatch(rf"(?:{sign})\s*{_FIGURE}(?: \w+)?", claim, re.IGNORECASE):
            return replace(comparison, operator=operator, operands=(size[1].replace(",", "."),))
    operand = claim.strip("«»")
    is_choice = any(stems(choice) == stems(operand) for choice in [*variable.listed_choices, *variable.spoken.values()])
    for pattern, operator, negated in () if is_choice else _STATES:
        if re.fullmatch(pattern, operand if operator == "true" else claim, re.IGNORECASE):
            return replace(comparison, operator=operator, negated=comparison.negated != negated)
    # In "if the order is late", `order` holds a number, so the claim is not about its value.
    fits = variable.type not in _VALUE_HAS_NO_WORDS or bool(comparison.ref.fields) or re.search(r"\d", operand)
    if is_choice or (fits and _is_operand(claim) and (stated or claim != operand or not variable.description)):
        return replace(comparison, operands=(operand,))
    return None


def _is_operand(text: str) -> bool:
    return re.fullmatch(r"«[^«»]*»|[\w.:{}-]+(?: [\w-]+)?", text) is not None


def _split_outside_quotes(text: str, conjunction: str) -> list[str]:
    return re.split(rf",?\s+(?:{conjunction})\s+(?![^«]*»)", text, flags=re.IGNORECASE)
