"""Asking the caller for one variable."""

from minutka import spoken
from minutka.dialog.call import Call
from minutka.dialog.phrases import Phrase
from minutka.dialog.picks import Pick
from minutka.dialog.steps import cues
from minutka.exact_json import Json
from minutka.understanding.labels import is_said

_LINES_REMEMBERED = 6
_MOST_ALTERNATIVES = 6


async def ask(call: Call, name: str, question: str) -> None:
    walk, variable = call.state.walk, call.agent.variables[name]
    if (walk.awaiting, walk.asked) != ("value", name):
        walk.misses, walk.page, walk.partial, walk.options = 0, 0, "", []
    walk.wait_for("value", name)
    question = await call.speech.filled(question)
    if walk.options:
        await call.say(call.phrase(Phrase.WHICH, _alternatives(call, name, walk.options)))
    elif name in call.agent.picks:
        await _offer(call, Pick(call, name), question)
    elif variable.listed_choices and walk.misses:
        more = Phrase.MORE_OPTIONS if len(variable.listed_choices) > _MOST_ALTERNATIVES else ""
        await call.say(call.phrase(Phrase.OPTIONS, _alternatives(call, name, variable.listed_choices)), more, question)
    else:
        await call.say(question)


def take_early_pick(call: Call, name: str) -> bool:
    """ "Tomorrow at three" picks from a list that is fetched only afterwards. Returns whether an item was taken."""
    walk, locale = call.state.walk, call.variables.locale
    if name not in call.agent.picks or name in walk.void or walk.asked == name:
        return False
    pick, lines = Pick(call, name), [text for role, text in call.state.dialogue if role == "caller"]
    was_offered = walk.cursor in walk.answers
    for line in reversed(lines[-1:] if was_offered else lines[-_LINES_REMEMBERED:]):
        if cues.QUESTION.search(line.replace("?", "")):  # "Are you open at six?" chooses nothing
            continue
        items, names_a_time = pick.hear(line, []).values, bool(spoken.hear_time(line, locale).values)
        if len(items) == 1 and (names_a_time or is_said(pick.labels([*items])[0], line)):
            call.variables.assign(name, items[0])
            return True
        if names_a_time:
            break
    return False


async def _offer(call: Call, pick: Pick, question: str) -> None:
    walk = call.state.walk
    if not pick.page(walk.page):
        walk.page = 0
        await call.say(Phrase.NO_MORE_OPTIONS)
    labels = pick.labels(pick.page(walk.page))
    if len(pick.items) == 1:
        await call.say(call.phrase(Phrase.ONE_OPTION, labels[0]))
    else:
        more = Phrase.MORE_OPTIONS if pick.page(walk.page + 1) else ""
        await call.say(call.phrase(Phrase.OPTIONS, _listed(call, labels)), more, question or Phrase.PICK)


def _alternatives(call: Call, name: str, options: list[Json]) -> str:
    return _listed(
        call, [call.speech.written(call.agent.variables[name], option) for option in options[:_MOST_ALTERNATIVES]]
    )


def _listed(call: Call, labels: list[str]) -> str:
    return f" {call.phrase(Phrase.OR)} ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))
