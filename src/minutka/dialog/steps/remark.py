"""What a caller's words do, apart from giving values."""

import re

from minutka import spoken
from minutka.agent.plan.echoes import echoed_reply
from minutka.agent.words import words as split_words
from minutka.dialog.call import Call
from minutka.dialog.consent import answer_to, plain_answer
from minutka.dialog.state import Question
from minutka.dialog.steps import cues

_SHORT = 5


class Remark:
    def __init__(self, call: Call, words: str, question: Question | None) -> None:
        self.words, self._call = words, call
        self.before_goodbye = rest = cues.GOODBYE.sub("", words)
        self.answer = answer_to(call, question, rest) if question else plain_answer(call, rest)
        """A yes or a no with nothing else."""
        if self.answer is None and call.state.walk.awaiting in ("opening", "reply"):
            self.answer = echoed_reply(rest, call.last_words)
        self.says_goodbye = self.has(cues.GOODBYE)
        self.is_question = words.endswith("?")
        self.is_short = len(split_words(words)) <= _SHORT and not any(map(str.isdigit, words))

    def has(self, cue: re.Pattern[str]) -> bool:
        return cue.search(self.words) is not None

    @property
    def leaning(self) -> bool | None:
        """A yes or a no, whatever else comes with it."""
        if self.answer is not None:
            return self.answer
        answers = spoken.hear_yes_no(self.words, self._call.variables.locale).values
        return answers[0] if len(answers) == 1 else None

    @property
    def asks_to_repeat(self) -> bool:
        return (self.is_short and self.has(cues.REPEAT)) or self.has(cues.PLEASE_REPEAT)

    @property
    def asks_to_wait(self) -> bool:
        return self.has(cues.HOLD_ON)
