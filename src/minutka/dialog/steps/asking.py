"""Asking the caller for one variable."""

from minutka.dialog.call import Call
from minutka.dialog.phrases import Phrase
from minutka.dialog.picks import Pick
from minutka.exact_json import Json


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
        await call.say(call.phrase(Phrase.OPTIONS, _alternatives(call, name, variable.listed_choices)), question)
    else:
        await call.say(question)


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
    return _listed(call, [call.speech.written(call.agent.variables[name], option) for option in options[:6]])


def _listed(call: Call, labels: list[str]) -> str:
    return f" {call.phrase(Phrase.OR)} ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))
