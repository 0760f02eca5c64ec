"""Finds values in a caller's turn: by rule where the type allows it, and by one model pass for the rest."""

import re

from minutka import understanding
from minutka.agent.definition import Variable
from minutka.agent.plan.moves import Plan
from minutka.dialog import values
from minutka.dialog.call import Call
from minutka.dialog.consent import plain_answer
from minutka.dialog.picks import Pick
from minutka.dialog.steps import cues
from minutka.dialog.steps.rules import NUMBERS, RECOGNISABLE, Expectation, Heard, Rules
from minutka.exact_json import as_text
from minutka.understanding.cues import is_disowned
from minutka.understanding.spans import Utterance


async def listen(call: Call, plan: Plan, words: str, expectation: Expectation, reviews: bool) -> Heard:
    """`reviews`: the caller has been told their values or the answer, and may be correcting one."""
    rules = Rules(call, plan, words, expectation)
    heard = rules.hear()
    if not heard.plain:
        model = _ModelListener(call, plan, words, expectation, rules, heard)
        await model.find_values()
        await model.answer_a_side_question()
    if reviews and not (heard.values or heard.aside):
        heard.values = rules.corrected_number()
    heard.values |= rules.opening_yes_or_no(heard)
    texts = [name for name in rules.known - heard.values.keys() if rules.wanted[name].type in (None, "text")]
    heard.refused = [name for name in texts if is_disowned(Utterance(words), as_text(call.variables[name]))]
    if expectation.name in heard.values:
        heard.partial, heard.options = "", []
    return heard


class _ModelListener:
    """Adds to what the rules have `heard`."""

    def __init__(
        self, call: Call, plan: Plan, words: str, expectation: Expectation, rules: Rules, heard: Heard
    ) -> None:
        self._call, self._plan, self._words, self._rules, self._heard = call, plan, words, rules, heard
        self._expected, self._asked = expectation.name, expectation.asked

    async def find_values(self) -> None:
        call, heard = self._call, self._heard
        wanted = {
            name: kept for name in self._rules.wanted if name not in heard.values and (kept := self._for_model(name))
        }
        may_correct = not heard.partial or cues.CORRECTION.search(self._words)
        if not wanted or not (may_correct or wanted.keys() - self._rules.known):
            return
        # The model sees these too, or it would give their words to some other variable.
        taken = {name: self._rules.wanted[name] for name in heard.values if name not in call.agent.picks}
        form = {name: (wanted | taken)[name] for name in self._rules.wanted if name in wanted or name in taken}
        job = understanding.values_in_words(
            call.model,
            call.agent.language,
            words=self._words,
            question=call.last_words,
            asked=self._expected if self._asked and self._expected in form else None,
            wanted=form,
            known={name: as_text(call.variables[name]) for name in wanted if name in self._rules.known},
            background=call.variables.in_prompt(self._plan.background),
        )
        found = await call.consult("listen", job) or {}
        heard.values |= call.variables.only_valid(found, wanted.keys() - call.agent.picks.keys())
        for name in found.keys() & wanted.keys() & call.agent.picks.keys():
            pick = Pick(call, name)
            same = [item for item in pick.page(self._call.state.walk.page) if pick.labels([item]) == [found[name]]]
            heard.values |= {name: same[0]} if len(same) == 1 else {}

    def _for_model(self, name: str) -> Variable | None:
        """The variable as the model should see it; None if the model has nothing to add to the rules."""
        variable, is_asked = self._rules.wanted[name], self._asked and name == self._expected
        if is_asked and self._heard.options:
            return None
        if name in self._call.agent.picks:
            pick = Pick(self._call, name)
            labels = pick.labels(pick.page(self._call.state.walk.page))
            wants_others = cues.OTHER_OPTIONS.search(self._words) or plain_answer(self._call, self._words) is False
            return variable.model_copy(update={"choices": labels}) if is_asked and labels and not wants_others else None
        if variable.type in (*RECOGNISABLE, *NUMBERS):
            # The model only says whose value it is; if the rules find none, there is none.
            is_there = values.hear(variable, self._words, self._call.variables.locale).values
            is_ruled_on = (
                self._rules.tells_itself(name) and len(is_there) == 1 and (name in self._rules.known or not self._asked)
            )
            if not is_there or is_ruled_on:
                return None
        if "{" in variable.description:
            return variable.model_copy(update={"description": self._call.variables.in_prompt(variable.description)})
        return variable

    async def answer_a_side_question(self) -> None:
        call, heard = self._call, self._heard
        if not (self._plan.background and cues.QUESTION.search(self._words)) or call.model_failed:
            return
        has_more = re.search(r"[.!?]\s+\w|,\s+(?:а|и|and|but)\s", self._words)
        # "Are you open tomorrow?" holds a date, but does not choose one.
        only_moments = all(self._rules.wanted[name].type in ("date", "time") for name in heard.values)
        if has_more or only_moments:
            background = call.variables.in_prompt(self._plan.background)
            job = understanding.answer_aside(call.model, call.agent.language, background=background, words=self._words)
            heard.aside = await call.consult("answer a side question", job)
            if heard.aside and not has_more:
                heard.values, heard.options = {}, []
