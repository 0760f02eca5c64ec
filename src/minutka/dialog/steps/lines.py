"""The model's wording of an instruction's lines, made once for each agent."""

from weakref import WeakKeyDictionary

from minutka import understanding
from minutka.agent.agent import Agent
from minutka.agent.plan.moves import Say
from minutka.agent.template import refs
from minutka.dialog.call import Call
from minutka.models import Model

_wordings: WeakKeyDictionary[Agent, dict[Say, str]] = WeakKeyDictionary()


async def wording_of(call: Call, move: Say) -> str:
    if move.line and move not in _wordings.get(call.agent, ()):
        await call.consult("word a line", _word(call.model, call.agent, move))
    return _wordings.get(call.agent, {}).get(move, move.text)


async def word_lines_ahead(model: Model, agent: Agent) -> None:
    for move in agent.plan.moves if agent.plan else ():
        if isinstance(move, Say) and move.line and move not in _wordings.get(agent, ()):
            await _word(model, agent, move)


async def _word(model: Model, agent: Agent, move: Say) -> None:
    line = move.line or ""
    worded = await understanding.word_line(model, agent.language, line=line)
    _wordings.setdefault(agent, {})[move] = worded if worded and set(refs(worded)) == set(refs(line)) else move.text
