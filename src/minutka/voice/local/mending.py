"""Undoes Whisper's habits in its text."""

import re

# What Whisper, trained on subtitles, writes for a sound with no words in it.
_NOT_SPEECH = re.compile(
    r"\[.*?\]|\(.*?\)|\*.*?\*|♪|^\W*(?:you|(?-i:[А-ЯЁ]{4,}[А-ЯЁ ]*))\W*$"
    r"|^.*(?:for watching|subtitles by|субтитр|продолжение следует|за просмотр).*",
    re.IGNORECASE,
)
_SOUND_ALIKE = {"to": "two", "too": "two", "for": "four", "won": "one", "ate": "eight"}
# A quick «ноль» between two numbers.
_ZERO = re.compile(r"(?<=\d)(,? )н[ао] ?л[еиь](?=,? \d)")
_DIGITS = {"oh", "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", *"0123456789"}
# Fewer could be a range, such as "nine to five".
_DICTATION = 6


def mended(text: str) -> str:
    text = _ZERO.sub(r"\1ноль", _NOT_SPEECH.sub("", text).strip())
    words = re.findall(r"\w+", text.lower())
    if len(words) >= _DICTATION and all(word in _DIGITS or word in _SOUND_ALIKE for word in words):
        return " ".join(_SOUND_ALIKE.get(word, word) for word in words)
    return text
