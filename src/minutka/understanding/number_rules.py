"""Rules about a number's digits, read from a description. Small models can't count digits, so code applies them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_FILLER = r"(?: (?:a|an|the|на|с|со|цифр\w*|digits?|code|код\w*|prefix|префикс\w*))* [«\"']?"
_STARTS = re.compile(rf"(?:(?:start|begin)s? with|leading|first digit is|начина\w+|перв\w+ цифр\w*){_FILLER}\+?(\d+)")
_LENGTH = re.compile(r"(\d+)[ -](?:digits?|цифр|знак)")
_REPLACE = re.compile(rf"(?:replace|change|swap|замен|поменя|меня)\w*\b.*?\b(?:with|to|by|for|на){_FILLER}(\+?\d+)")
_PREPEND = re.compile(
    rf"(?:add|prepend|put|prefix(?: it with)?|(?:добав|допи[сш]|припи[сш])\w*(?: в начал\w)?){_FILLER}(\+?\d+)"
)
_DROP = re.compile(r"\b(?:remove|drop|strip|убер|убир|убра|удал|отбро)")
_KEEP = re.compile(r"unchanged|as (?:it )?is|without chang|без изменени|как есть")
_ACTION = re.compile(r"\b(?:replace|change|swap|add|prepend|put|prefix|замен|поменя|меня|добав|допи[сш]|припи[сш])")
_BEYOND_THESE_RULES = re.compile(
    r"\b(?:not|n't|unless|or|end|ends|last|more|less|fewer|не|или|конц|конец|послед|больш|меньш|более|менее)"
)


@dataclass(frozen=True)
class NumberRule:
    start: str
    length: int | None
    new_start: str

    def fits(self, digits: str) -> bool:
        return digits.startswith(self.start) and self.length in (None, len(digits))


def read_rules(sentences: Sequence[str]) -> list[NumberRule] | None:
    """None if any sentence says something that these rules can't express."""
    rules = [_read(sentence.lower()) for sentence in sentences]
    return None if None in rules else [rule for rule in rules if rule]


def apply_rules(rules: Sequence[NumberRule], digits: str) -> str:
    """The first rule that fits. One that names the number's length goes before one that does not."""
    for rule in sorted(rules, key=lambda rule: rule.length is None):
        if rule.fits(digits):
            return rule.new_start + digits[len(rule.start) :]
    return digits


def _read(sentence: str) -> NumberRule | None:
    starts, length = _STARTS.search(sentence), _LENGTH.search(sentence)
    if _BEYOND_THESE_RULES.search(sentence) or len(_ACTION.findall(sentence)) > 1:
        return None
    start = starts[1] if starts else ""
    if start and (replace := _REPLACE.search(sentence)):
        new_start = replace[1]
    elif prepend := _PREPEND.search(sentence):
        new_start = prepend[1] + start
    elif start and _DROP.search(sentence):
        new_start = ""
    elif _KEEP.search(sentence):
        new_start = start
    else:
        return None
    return NumberRule(start, int(length[1]) if length else None, new_start)
