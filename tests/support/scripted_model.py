"""An OpenAI-compatible endpoint on loopback that plays a script."""

import asyncio
import json
from dataclasses import dataclass, field

from support.api import Answer, Api

BREAK = object()


@dataclass
class Call:
    name: str
    arguments: object = field(default_factory=dict)


class ScriptedModel(Api):
    """Each pass that may call tools takes the next of `script`: text, a Call, a list of both, or an Answer.

    In a list, an asyncio.Event holds the stream until it is set, and BREAK leaves the stream unfinished.
    Any other pass gets the value in `jobs` whose key its system message holds, or else a useless reply.
    """

    def __init__(self):
        super().__init__()
        self.script, self.jobs, self.passes = [], {}, []

    @property
    def all_it_read(self):
        return "\n".join(json.dumps(request.json, ensure_ascii=False) for request in self.received)

    def answer(self, request):
        asked = request.json
        if asked.get("tools") and asked.get("tool_choice") != "none":
            self.passes.append(asked)
            step = self.script.pop(0) if self.script else "Out of script."
        else:
            system = asked["messages"][0]["content"]
            step = next((reply for key, reply in self.jobs.items() if key in system), "")
            step = json.dumps(step) if isinstance(step, dict) else step
        return step if isinstance(step, Answer) else self._stream(step if isinstance(step, list) else [step])

    def _stream(self, parts):
        headers, pieces = {"Content-Type": "text/event-stream"}, [b""]
        for index, part in enumerate(parts):
            if isinstance(part, asyncio.Event):
                pieces += [part, b""]
            elif part is not BREAK:
                pieces[-1] += b"".join(_event(delta) for delta in self._deltas(index, part))
        if BREAK not in parts:
            pieces[-1] += _event({}, finish_reason="stop") + b"data: [DONE]\n\n"
        return Answer(pieces=pieces, headers=headers) if pieces[1:] else Answer(pieces[0], headers=headers)

    def _deltas(self, index, part):
        if isinstance(part, str):
            return [{"content": part[at : at + 3]} for at in range(0, len(part), 3)]
        arguments = part.arguments if isinstance(part.arguments, str) else json.dumps(part.arguments)
        function = {"name": part.name, "arguments": arguments}
        return [{"tool_calls": [{"index": index, "id": f"c{len(self.received)}_{index}", "function": function}]}]


def _event(delta, **rest):
    return f"data: {json.dumps({'choices': [{'delta': delta, **rest}]})}\n\n".encode()
