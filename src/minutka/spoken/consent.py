"""Yes and no. A yes here can book a table, so anything doubtful is neither."""

from minutka.spoken.hearing import Hearing, Locale, Mention
from minutka.spoken.lexicon.consent import ANSWERS, RESERVATIONS, WEIGHTLESS
from minutka.spoken.utterance import Utterance, read

_LONGEST = max(map(len, ANSWERS))
_FIRST_WORDS = frozenset(phrase[0] for phrase in ANSWERS)
_ASKING = frozenset({("is", "it"), ("is", "that"), ("is", "this"), ("are", "you"), ("will", "it"), ("would", "that")})
# These answer only when they stand alone: «не» and "right" are parts of many other sentences.
_FIRM = frozenset({"yes", "yeah", "yep", "yup", "no", "nope", "nah", "да", "ага", "нет", "неа"})


def _phrase_at(said: Utterance, at: int) -> Mention[bool | None] | None:
    if said.words[at] in _FIRST_WORDS:
        for end in range(min(at + _LONGEST, said.size), at, -1):
            phrase = tuple(said.words[at:end])
            # "No, problem is the date" and «не, правильно» are not the phrases that they spell.
            is_broken = phrase[0] not in ("да", "yeah") and any(map(said.pauses_before, range(at + 1, end)))
            if phrase in ANSWERS and not is_broken:
                return Mention(at, end, (ANSWERS[phrase],))
    return None


def hear_yes_no(text: str, locale: Locale) -> Hearing[bool]:
    said = read(text)
    phrases, others, at = [], [], 0
    while at < said.size:
        if phrase := _phrase_at(said, at):
            phrases.append(phrase)
        elif said.words[at] not in WEIGHTLESS:
            others.append(at)
        at = phrase.end if phrase else at + 1
    first_other = others[0] if others else said.size
    opening = [phrase for phrase in phrases if phrase.start < first_other]
    if others and not any(said.words[each.start] in _FIRM or said.pauses_before(each.end) for each in opening):
        return Hearing(rest=text)
    answers = tuple(dict.fromkeys(phrase.values[0] for phrase in opening))
    if not answers or None in answers or (said.words[0], said.words[1]) in _ASKING:
        return Hearing(rest=text)
    is_question = "?" in text and said.words[opening[-1].start] not in ("why", "почему")
    if is_question and (not others or "?" in said.gaps[opening[-1].end]):
        return Hearing(rest=text)
    rest = said.without([(phrase.start, phrase.end) for phrase in opening])
    if answers == (True,):
        is_unsettled = any(phrase.values != (True,) for phrase in phrases)
        if is_unsettled or any(said.words[at] in RESERVATIONS for at in others):
            return Hearing(rest=text)
    is_plain = not others and len(answers) == 1
    return Hearing(tuple(bool(answer) for answer in answers), rest, is_plain)
