"""Reads a condition as comparisons of variables where it can, so that it needs no model."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from minutka.agent.definition import Variable
from minutka.agent.names import NAME
from minutka.agent.plan.claims import FIGURE, is_operand, read_claim, weekdays
from minutka.agent.plan.moves import Comparison, Condition
from minutka.agent.plan.vocabulary import CALLER
from minutka.agent.template import Ref
from minutka.agent.words import stem, stems, words

_SUBJECT = re.compile(
    rf"(?:(?:the|variable|переменная|значение|переменной|в) )*\{{?({NAME}(?:\.[\w-]+)*)\}}?\s*(.*)", re.IGNORECASE
)
_WHO = rf"(?:(?:{CALLER}|they|он|the answer is|ответ) )?(?:(?:says?|answers?|ответи[лт]|сказал|говорит) )?«?"
_YES = r"да|yes|so|agrees?|confirms?|accepts?|соглас(?:ен|на|ился|ится)|подтвер(?:ждает|дил|дит)"
_YES += rf"|(?:согласи|подтверждени)[яи](?: {CALLER})?"
_NO = r"нет|no|not|refuses?|declines?|disagrees?|отказ(?:ывается|ался|а|е)|откажется"
_NO += r"|(?:не|do(?:es)? not|do(?:es)?n't) \w+"
_PLAIN_FIGURES = [
    (r"(?<=\d)[ ,](?=\d{3}\b)(?![^«]*»)|[$€£](?=\d)", ""),
    (rf"{FIGURE} (?:or (?:more|higher|above)|(?:и|или) (?:больше|более|выше))", r">= \1"),
    (rf"{FIGURE} (?:or (?:less|fewer|lower|below)|(?:и|или) (?:меньше|менее|ниже))", r"<= \1"),
    (r"(?:greater|more) than or equal to|больше или равн[аоы]|больше или равен", ">="),
    (r"less than or equal to|меньше или равн[аоы]|меньше или равен", "<="),
    (rf"^(?:there are )?((?:more|fewer|less) than|over|under|at least|at most) {FIGURE} (\w+)$", r"\3 \1 \2"),
    (rf"(\S+)(?: is| are)? (?:between|from|от) {FIGURE} (?:and|to|до) {FIGURE}", r"\1 >= \2 and \1 <= \3"),
]
_NOW = re.compile(r"(?:(?:it is|it's|today is|сегодня|сейчас) )?(.*)", re.IGNORECASE)
_THE_TIME = Variable(type="time")


class ConditionReader:
    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self._variables = variables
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
        if groups := self._groups(_in_plain_figures(text)):
            return replace(condition, any_of=groups, guessed=any(_is_loose(each) for group in groups for each in group))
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
            last = groups[-1][-1] if groups else None
            if last and last.operator == "weekday" and (days := weekdays(alternative)):
                groups[-1] = (*groups[-1][:-1], replace(last, operands=last.operands + days))
            elif all(group := [self._comparison(part) for part in _split_outside_quotes(alternative, "и|and")]):
                groups.append(tuple(filter(None, group)))
            elif last and last.operator == "is" and is_operand(alternative):
                groups[-1] = (*groups[-1][:-1], replace(last, operands=(*last.operands, alternative.strip("«»"))))
            else:
                return ()
        return tuple(groups)

    def _comparison(self, text: str) -> Comparison | None:
        if about_now := _about_now(_NOW.sub(r"\1", text)):
            return about_now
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
        # In «статус заказа равен…», the second word only says whose it is.
        claim = re.sub(r"^(?!равна|уже)[а-яё]{3,}[аяиы] (?=«|рав[не]|— |больше |меньше )", "", claim)
        return read_claim(Comparison(ref, "is"), claim, variable)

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


def _about_now(claim: str) -> Comparison | None:
    """ "On weekends", "after 6 pm"."""
    if days := weekdays(claim):
        return Comparison(Ref("now.date"), "weekday", days)
    comparison = read_claim(Comparison(Ref("now.time"), "is"), claim, _THE_TIME)
    has_a_clock = re.search(r"(?i):\d\d|[ap]m|утра|вечера|часов|^(?:after|before|после) ", claim)
    return comparison if comparison and has_a_clock and comparison.operator[0] in "<>" else None


def _is_loose(comparison: Comparison) -> bool:
    """A bound in words or in a variable may turn out not to be a number or a date."""
    return comparison.operator[0] in "<>" and not re.fullmatch(FIGURE, comparison.operands[0])


def _roots(text: str) -> set[str]:
    """Five letters bring together «отмена» and «отменить», which a stemmer leaves apart."""
    return {word if word.isascii() else word[:5] for word in words(text)}


def _in_plain_figures(text: str) -> str:
    for pattern, replacement in _PLAIN_FIGURES:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def _split_outside_quotes(text: str, conjunction: str) -> list[str]:
    return re.split(rf",?\s+(?:{conjunction})\s+(?![^«]*»)", text, flags=re.IGNORECASE)
