"""A place in a list: "the second", "number three", «последний»."""

from minutka.spoken.hearing import Mention, only_fillers_around
from minutka.spoken.lexicon import numbers, talk
from minutka.spoken.utterance import Utterance

_FROM_THE_END = dict.fromkeys(talk.LAST, 1) | dict.fromkeys(talk.NEXT_TO_LAST, 2)


def find_positions(said: Utterance, count: int) -> list[Mention[int]]:
    words = said.words
    mentions: list[Mention[int]] = []
    for at in range(said.size):
        word, start, end = words[at], at, at + 1
        if mentions and at < mentions[-1].end:
            continue
        if words[at : at + 3] in (["second", "to", "last"], ["next", "to", "last"], ["last", "but", "one"]):
            place, end = count - 1, at + 3
        elif word in _FROM_THE_END:
            place = count + 1 - _FROM_THE_END[word]
        elif word in talk.MIDDLE:
            place = (count + 1) // 2 if count % 2 else 0
        elif word in numbers.ORDINALS and words[at - 1] not in ("a", "one") and not word.endswith("го"):
            tens = numbers.CARDINALS.get(words[at - 1], 0)
            place, start = (numbers.ORDINALS[word] + tens, at - 1) if tens >= 20 else (numbers.ORDINALS[word], at)
        elif word.endswith("го") and word in numbers.ORDINALS:
            place = numbers.ORDINALS[word]
        elif said.is_figure(at) and len(word) < 4 and words[end] in numbers.ORDINAL_SUFFIXES and said.gaps[end] != " ":
            place, end = int(word), end + 1
        elif (word in numbers.CARDINALS or (said.is_figure(at) and len(word) < 4)) and _is_a_place(said, at):
            place = int(numbers.CARDINALS.get(word, word))
        else:
            continue
        if words[end : end + 2] == ["с", "конца"] or words[end] == "last":
            place, end = count + 1 - place, end + 1 + (words[end] != "last")
        is_aside = word in ("first", "second") and words[at - 1] != "the" and said.pauses_before(end)
        if is_aside and not only_fillers_around(said, [(start, end)], numbers.ORDINALS):  # "First, how much is it?"
            continue
        if said.pauses_before(end) or words[end] in talk.AFTER_POSITION or not words[end]:
            mentions.append(Mention(start, end, (place - 1,) if 1 <= place <= count else ()))
    return mentions


def _is_a_place(said: Utterance, at: int) -> bool:
    """A cardinal is a position after "number", or by itself."""
    if said.words[at - 1] in talk.NUMBERING:
        return True
    is_led = said.words[at - 1] in talk.PREPOSITIONS or said.words[at - 1] == "that"
    return said.size < 8 and not is_led and only_fillers_around(said, [(at, at + 1)])
