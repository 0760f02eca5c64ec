"""Which variables a piece of prose is about: by name, or by likeness to their descriptions."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from minutka.agent.definition import Variable
from minutka.agent.names import bare_words
from minutka.agent.plan import vocabulary
from minutka.agent.template import PLACEHOLDER
from minutka.agent.words import stem, stems, words

_FUNCTION_WORDS = frozenset(words(vocabulary.FUNCTION_WORDS))
_VERB = re.compile(rf"^{vocabulary.LEAD_IN}(?:{vocabulary.ANY_VERB})\b", re.IGNORECASE)
_ENUMERATION = re.compile(r",|\b(?:и|а также|and)\b", re.IGNORECASE)
_VAGUE = frozenset(stems(vocabulary.VAGUE_WORDS))
_TOO_COMMON = 12
_MEANINGS = {word: meaning for meaning, synonyms in vocabulary.SYNONYMS.items() for word in stems(synonyms)}


def gist(description: str) -> str:
    """A description's first sentence; the rest says how to change the value."""
    return re.split(r"\.(?:\s|$)|\n", description.strip(), maxsplit=1)[0]


def _terms(text: str) -> frozenset[str]:
    spaced = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])", " ", PLACEHOLDER.sub(" ", text))
    found = (stem(word) for word in words(spaced) if word not in _FUNCTION_WORDS)
    # Six letters bring together a noun and its verb, which a stemmer leaves apart.
    return frozenset(_MEANINGS.get(term, term)[:6] for term in found)


def _weight(terms: frozenset[str]) -> float:
    return sum(0.3 if term in _VAGUE else 1 for term in terms)


class Matcher:
    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self._by_lower_name = {name.lower(): name for name in variables}
        self._order = {name: index for index, name in enumerate(variables)}
        self._gists = {name: " ".join(words(gist(variable.description))) for name, variable in variables.items()}
        self._terms: dict[str, frozenset[str]] = {}
        self._having: dict[str, list[str]] = defaultdict(list)
        for name, variable in variables.items():
            kind = variable.type if variable.type in vocabulary.SYNONYMS else ""
            self._terms[name] = _terms(f"{name} {gist(variable.description) or variable.ask or ''} {kind}")
            for term in self._terms[name]:
                self._having[term].append(name)

    def named(self, text: str) -> list[str]:
        found = (word if word in self._order else self._by_lower_name.get(word.lower()) for word in bare_words(text))
        return list(dict.fromkeys(name for name in found if name))

    def about(self, text: str, taken: Collection[str] = ()) -> list[str]:
        """The variables that the text is about, in its order. Of two alike, one not yet `taken` wins."""
        text = _VERB.sub("", text)
        if described := self._described_word_for_word(text, taken):
            return [described]
        found = [name for piece in _ENUMERATION.split(text) for name in self._in_piece(piece, taken)]
        return list(dict.fromkeys(found))

    def mentioned(self, speech: str) -> list[str]:
        """The variables that speech refers to by a word that belongs to one of them alone."""
        owners = (self._having.get(term, ()) for term in sorted(_terms(speech) - _VAGUE))
        return list(dict.fromkeys(names[0] for names in owners if len(names) == 1))

    def _described_word_for_word(self, text: str, taken: Collection[str]) -> str | None:
        """A description may hold commas, or another variable's name, so it is tried before the text is cut up."""
        terms, spaced = _terms(text), f" {' '.join(words(text))} "
        # "What the caller wants" has only function words, so no term leads to it.
        candidates = self._sharing(terms) if terms else self._gists
        quoted = [name for name in candidates if self._gists[name] and f" {self._gists[name]} " in spaced]
        whole = [name for name in quoted if terms <= self._terms[name]]
        return max(whole, key=lambda name: (len(self._gists[name]), name not in taken), default=None)

    def _in_piece(self, piece: str, taken: Collection[str]) -> list[str]:
        terms, named = _terms(piece), self.named(piece)
        scores = {name: self._likeness(terms, name) for name in self._sharing(terms)}
        best = max(scores, key=lambda name: (scores[name], name not in taken), default=None)
        if best is None or not scores[best]:
            return named
        # In "the return date", the name `date` is only a word of another variable's description.
        covered = self._terms[best] & terms
        outshone = [name for name in named if name != best and _terms(name) < covered]
        if named and not outshone:
            return named
        return list(dict.fromkeys(best if name in outshone else name for name in named)) or [best]

    def _sharing(self, terms: frozenset[str]) -> list[str]:
        """A word that very many variables share picks out none of them."""
        owners = (names for term in terms if len(names := self._having.get(term, [])) <= _TOO_COMMON)
        return sorted({name for names in owners for name in names}, key=self._order.__getitem__)

    def _likeness(self, terms: frozenset[str], name: str) -> float:
        own = self._terms[name]
        shared = _weight(terms & own)
        if shared < 0.45 * min(_weight(terms), _weight(own)) and not _terms(name) <= terms:
            return 0
        return shared / _weight(terms) + shared / _weight(own) / 2
