"""An OpenAI-compatible endpoint on loopback that plays a script."""

import json
from dataclasses import dataclass, field

from support.api import Answer, Api


@dataclass
class Call:
    name: str
    arguments: object = field(default_factory=dict)


class ScriptedModel(Api):
    """Each pass that may call tools takes the next of `script`: text, a Call, a list of both, or an Answer.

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
        text = "".join(part for part in parts if isinstance(part, str))
        deltas = [{"content": text[at : at + 3]} for at in range(0, len(text), 3)]
        for index, call in enumerate(part for part in parts if isinstance(part, Call)):
            arguments = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
            function = {"name": call.name, "arguments": arguments}
            deltas.append(
                {"tool_calls": [{"index": index, "id": f"c{len(self.received)}_{index}", "function": function}]}
            )
        choices = [{"delta": delta} for delta in deltas] + [{"delta": {}, "finish_reason": "stop"}]
        stream = "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices) + "data: [DONE]\n\n"
        return Answer(stream.encode(), headers={"Content-Type": "text/event-stream"})
