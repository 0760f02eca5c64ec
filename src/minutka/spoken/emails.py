"""E-mail addresses, typed or spelled."""

import re
from bisect import bisect_left

from minutka.spoken.cardinals import longest_cardinal
from minutka.spoken.hearing import Hearing, Locale, Mention, conclude
from minutka.spoken.lexicon import letters, numbers, talk
from minutka.spoken.utterance import Utterance, read

_DOMAIN = r"(?i:(?:[a-z\d][a-z\d-]{0,62}\.){1,8}[a-z]{2,24}|(?:[а-яё\d-]{1,63}\.){1,4}(?:рф|рус|бел))"
_ADDRESS = r"[\w%+'-]{1,64}(?:\.[\w%+'-]{1,64}){0,8}@" + _DOMAIN
_TYPED = re.compile(rf"(?<![\w.%+@-])(?!'){_ADDRESS}(?![\w@-])")
_WHOLE = re.compile(_ADDRESS)
_LONGEST_PART = 48
_STOPS = (talk.FILLERS | talk.REPAIR_WORDS | talk.ORS | letters.NO_NAMES) - letters.PARTS_OF_NAMES


def _pieces(said: Utterance, start: int, end: int, table: dict[int, str]) -> str:
    spelled, at = "", start
    while at < end:
        word, following = said.words[at], at + 1
        if at > start and said.gaps[at] in (".", "_", "-") and not _is_spelled_with_dashes(said, at):
            spelled += said.gaps[at]
        if word in numbers.REPEATERS and following < end:
            piece = _pieces(said, following, following + 1, table) * numbers.REPEATERS[word]
            following += 1
        elif word in numbers.CARDINALS and (number := longest_cardinal(said, at)):
            piece, following = str(number[0]), number[1]
        else:
            piece = letters.MARKS.get(word) or letters.LATIN_NAMES.get(word) or word.translate(table)
        spelled, at = spelled + ("" if word in letters.SILENT else piece), following
    return spelled


def _is_spelled_with_dashes(said: Utterance, at: int) -> bool:
    return said.gaps[at] != "_" and len(said.words[at]) == len(said.words[at - 1]) == 1


def _is_tied(said: Utterance, at: int) -> bool:
    """Whether a mark ties this token to the one before."""
    return at > 0 and (
        said.gaps[at] in ("", ".", "_", "-") or said.words[at] in letters.MARKS or said.words[at - 1] in letters.MARKS
    )


def _domain_end(said: Utterance, start: int) -> int | None:
    end = None
    for at in range(start + 1, min(said.size, start + 16)):
        if said.words[at] in letters.AT_SIGNS or "@" in said.gaps[at]:
            break
        if said.gaps[at] == "." or letters.MARKS.get(said.words[at - 1]) == ".":
            end = at + 1
        elif end == at and len(said.words[at]) == len(said.words[at - 1]) == 1:
            end += 1
        elif not _is_tied(said, at) and (end or said.words[at] in _STOPS):
            break
    return end


def _name_starts(said: Utterance, end: int, earliest: int) -> list[int]:
    """Where the name can start. In "write john smith at ..." any of the loose words can be the first."""
    starts: list[int] = []
    at = end - 1
    while at >= max(earliest, end - _LONGEST_PART):
        word, before = said.words[at], said.words[at - 1]
        if at == earliest or not _is_tied(said, at):
            if at == earliest or before in _STOPS or (said.pauses_before(at) and len(before) > 2):
                return [at, *starts]
            if min(len(word), len(before)) > 1 and not any(map(_is_spelling, (word, before))):
                starts.append(at)
        at -= 1
    return []


def _is_spelling(word: str) -> bool:
    return word.isdigit() or any(
        word in table for table in (numbers.CARDINALS, numbers.REPEATERS, letters.LATIN_NAMES, letters.SILENT)
    )


def _spelled(said: Utterance) -> list[Mention[str]]:
    mentions: list[Mention[str]] = []
    for at in range(1, said.size):
        domain_start = at if "@" in said.gaps[at] else at + 1 if said.words[at] in letters.AT_SIGNS else None
        if domain_start is None or (end := _domain_end(said, domain_start)) is None:
            continue
        if not (starts := _name_starts(said, at, mentions[-1].end if mentions else 0)) or (
            said.words[at - 1] in _STOPS and not _is_tied(said, at - 1)
        ):
            continue
        addresses = (
            f"{_pieces(said, start, at, table)}@{_pieces(said, domain_start, end, table)}"
            for start in starts[:4]
            for table in (letters.TRANSLITERATION, letters.OTHER_TRANSLITERATION)
        )
        mentions.append(Mention(starts[0], end, tuple(dict.fromkeys(filter(_WHOLE.fullmatch, addresses)))))
    return mentions


def hear_email(text: str, locale: Locale) -> Hearing[str]:
    said = read(text)
    starts = [start for start, _ in said.spans]
    typed = [
        Mention(bisect_left(starts, match.start()), bisect_left(starts, match.end()), (match[0].lower(),))
        for match in (_TYPED.finditer(text) if "@" in text else ())
    ]
    # "John dot smith@example.com" is spelled in part.
    if typed and not any(said.words[mention.start - 1] in letters.MARKS for mention in typed):
        return conclude(said, typed)
    return conclude(said, _spelled(said))
