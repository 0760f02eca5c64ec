"""The tools that the model is offered. They never change during a call."""

import re
from collections.abc import Iterable

from minutka.agent.plan.vocabulary import MENTIONS_TRANSFER
from minutka.agent.template import fill
from minutka.dialog.call import Call
from minutka.dialog.values import expectation
from minutka.exact_json import Json

SET_VARIABLES, END_CALL, TRANSFER_CALL = "set_variables", "end_call", "transfer_call"
_ACCEPTED = re.compile(r"[A-Za-z0-9_-]{1,64}")
_RUSSIAN = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
_SOUNDS = "a,b,v,g,d,e,e,zh,z,i,y,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,sch,,y,,e,yu,ya"
_LATIN = dict(zip(map(ord, _RUSSIAN + _RUSSIAN.upper()), f"{_SOUNDS},{_SOUNDS.upper()}".split(","), strict=True))
_JSON_TYPES = {"integer": "integer", "number": "number", "boolean": "boolean", "list": "array"}


def _aliases(names: Iterable[str], reserved: Iterable[str] = ()) -> dict[str, str]:
    names, used = list(names), set(reserved)
    aliases = {name: name for name in names if _ACCEPTED.fullmatch(name) and name not in used}
    used.update(aliases)
    for name in (name for name in names if name not in aliases):
        base = re.sub(r"[^A-Za-z0-9_-]", "_", name.translate(_LATIN))[:58] or "_"
        alias, number = base, 1
        while alias in used:
            number += 1
            alias = f"{base}_{number}"
        used.add(alias)
        aliases[name] = alias
    return aliases


class Toolbox:
    def __init__(self, call: Call) -> None:
        self._call, agent = call, call.agent
        self.settable = [name for name in agent.variables if call.variables.can_be_told(name)]
        self.tool_names = _aliases(agent.named_requests, reserved=(SET_VARIABLES, END_CALL, TRANSFER_CALL))
        self._parameter_names = _aliases(self.settable)
        self._requests = {
            name: name for name in self.tool_names if name not in (SET_VARIABLES, END_CALL, TRANSFER_CALL)
        }
        self._requests |= {alias: name for name, alias in self.tool_names.items()}
        self._variables = {name: name for name in self.settable}
        self._variables |= {alias: name for name, alias in self._parameter_names.items()}
        self.can_transfer = bool(MENTIONS_TRANSFER.search(agent.instruction))
        self.tools = [self._request_tool(name) for name in agent.named_requests] + self._own_tools()

    def request_of(self, tool: str) -> str | None:
        return self._requests.get(tool)

    def variable_of(self, parameter: str) -> str | None:
        return self._variables.get(parameter)

    def _request_tool(self, name: str) -> Json:
        agent = self._call.agent
        spec = agent.requests[name].spec
        description = f"{name}. {self._with_constants(spec.prompt)}".strip()
        if spec.needs_confirming("model"):
            description += " The system asks the caller to confirm it, so do not ask yourself."
        parameters = [variable for variable in agent.sends[name] if variable in self._parameter_names]
        return self._tool(self.tool_names[name], description, parameters)

    def _own_tools(self) -> list[Json]:
        tools = [
            self._tool(SET_VARIABLES, "Remember values that the caller gave or a response held.", self.settable),
            self._tool(END_CALL, "Hang up. Say goodbye in the same message.", []),
        ]
        return tools + [self._tool(TRANSFER_CALL, "Hand the caller over to a person.", [])] * self.can_transfer

    def _tool(self, name: str, description: str, variables: list[str]) -> Json:
        # Nothing is required: a model that must fill a field invents its value.
        properties = {self._parameter_names[variable]: self._parameter(variable) for variable in variables}
        parameters = {"type": "object", "properties": properties}
        return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}

    def _parameter(self, name: str) -> Json:
        variable = self._call.agent.variables[name]
        notes = [self._with_constants(variable.description)]
        if self._parameter_names[name] != name or not variable.description:
            notes.append(f"({name})")
        if name in self._call.agent.picks:
            notes.append("The position of the option that the caller picked, such as #2.")
        elif variable.type in ("digits", "phone", "date", "time"):
            notes.append(f"Give {expectation(variable)}.")
        if variable.ask:
            notes.append(f"Ask for it in these words: {self._with_constants(variable.ask)}")
        schema: Json = {"type": _JSON_TYPES.get(variable.type or "", "string"), "description": " ".join(notes).strip()}
        if variable.type == "list":
            schema["items"] = {"type": "string"}
        return schema | ({"enum": variable.listed_choices} if variable.listed_choices else {})

    def _with_constants(self, text: str) -> str:
        return with_constants(text, self._call.state.chat.constants)


def with_constants(text: str, constants: dict[str, str]) -> str:
    return fill(text, lambda ref: constants.get(ref.path, str(ref))).strip()
