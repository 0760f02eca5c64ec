"""The narrow jobs that the runtime gives to a model, small or large. A useless reply means "nothing found"."""

from minutka.understanding.aside import answer_aside
from minutka.understanding.conditions import condition_holds
from minutka.understanding.listening import number_in_words, values_in_words, warm_up
from minutka.understanding.reading import values_in_response, values_in_transcript
from minutka.understanding.wording import reshape_for_speech, word_line, write_phrase

__all__ = [
    "answer_aside",
    "condition_holds",
    "number_in_words",
    "reshape_for_speech",
    "values_in_response",
    "values_in_transcript",
    "values_in_words",
    "warm_up",
    "word_line",
    "write_phrase",
]
