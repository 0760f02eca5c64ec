"""Whole tool calls, from the fragments of a stream or from a call written out as text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from minutka.exact_json import Json, dumps, json_or_none
from minutka.models.chunks import CallFragment, FunctionFragment
from minutka.models.seam import Message, ToolCall, new_call_id

MAX_CALLS = 20
"""In one reply. Any further calls are left out."""


@dataclass
class _Draft:
    index: int | None
    id: str | None
    name: str = ""
    arguments: str = ""

    def is_whole(self) -> bool:
        """An empty object is not, since some providers send one ahead of the real arguments."""
        return bool(self.name and self.arguments.rstrip().endswith("}") and json_or_none(self.arguments))


class CallAssembler:
    """Providers omit indexes and ids or repeat them, so a name after whole arguments also starts a new call."""

    def __init__(self, history: Sequence[Message]) -> None:
        self._drafts: list[_Draft] = []
        self._taken = 0
        self._used_ids = {call.get("id") for message in history for call in message.get("tool_calls") or ()}

    @property
    def has_calls(self) -> bool:
        return any(draft.name for draft in self._drafts)

    def add(self, fragment: CallFragment) -> None:
        function = fragment.function or FunctionFragment()
        arguments = function.written_arguments()
        draft = self._continued_by(fragment, function.name, arguments)
        if draft is None:
            if len(self._drafts) == MAX_CALLS:
                return
            draft = _Draft(fragment.index, fragment.id)
            self._drafts.append(draft)
        draft.name = function.name or draft.name
        draft.arguments = arguments if draft.arguments == "{}" and arguments.strip() else draft.arguments + arguments

    def _continued_by(self, fragment: CallFragment, name: str | None, arguments: str) -> _Draft | None:
        drafts = [draft for draft in self._drafts if fragment.index in (None, draft.index)]
        same_id = [draft for draft in drafts if fragment.id and draft.id == fragment.id]
        if not drafts:
            return None
        draft = (same_id or drafts)[-1]
        if not name or not draft.name:
            return draft
        another = name != draft.name or (fragment.id and draft.id and not same_id)
        return None if another or (arguments.strip() and draft.is_whole()) else draft

    def take_whole(self) -> Iterator[ToolCall]:
        """The next calls, in their order, as far as nothing can be added to them."""
        while self._taken < len(self._drafts) and self._drafts[self._taken].is_whole():
            self._taken += 1
            yield self._finished(self._drafts[self._taken - 1])

    def take_rest(self) -> list[ToolCall]:
        return [self._finished(draft) for draft in self._drafts[self._taken :] if draft.name]

    def _finished(self, draft: _Draft) -> ToolCall:
        """A provider's id is kept, since some check it, unless the conversation already has it."""
        call_id = draft.id if draft.id and draft.id != draft.name and draft.id not in self._used_ids else new_call_id()
        self._used_ids.add(call_id)
        return ToolCall(call_id, draft.name, "{}" if draft.arguments.strip() in ("", "null") else draft.arguments)


_NAMED = re.compile(r"(?:<function=|to=(?:functions\.)?|^\s*)([\w-]+)[^{]*(\{.*\})?", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=([\w-]+)>((?:(?!<parameter=).)*?)</parameter>", re.DOTALL)


def calls_in_text(text: str, tools: Mapping[str, Json]) -> list[ToolCall]:
    """The well-formed calls to offered tools in a block of markup."""
    written = json_or_none(text)
    if written is None and (named := _NAMED.search(text)):
        parameters = {name: value.strip() for name, value in _PARAMETER.findall(text)}
        if parameters or (named[2] is None and "{" not in text and "<parameter" not in text and "<function=" in text):
            written = {"name": named[1], "arguments": parameters}
        elif named[2]:
            written = {"name": named[1], "arguments": named[2]}
    calls = (_call(item, tools) for item in (written if isinstance(written, list) else [written]))
    return [call for call in calls if call]


def _call(item: Json, tools: Mapping[str, Json]) -> ToolCall | None:
    if isinstance(item, dict) and isinstance(item.get("function"), dict):
        item = item["function"]
    if not isinstance(item, dict) or not isinstance(item.get("name"), str) or item["name"] not in tools:
        return None
    arguments = item.get("arguments") or item.get("parameters") or {}
    arguments = json_or_none(arguments) if isinstance(arguments, str) else arguments
    return ToolCall(new_call_id(), item["name"], dumps(arguments)) if isinstance(arguments, dict) else None
