"""Parts a model's text into what may be spoken and what is reasoning or tool-call syntax."""

import re
from dataclasses import dataclass

from minutka.models.seam import Prompt, ToolCall
from minutka.models.tool_calls import MAX_CALLS, calls_in_text


@dataclass(frozen=True)
class _Block:
    closers: tuple[str, ...]
    may_call: bool = True
    keeps_opener: bool = False


_HARMONY_ENDS = ("<|end|>", "<|call|>", "<|return|>")
_BLOCKS = {
    **{f"<{tag}>": _Block((f"</{tag}>",), may_call=False) for tag in ("think", "thinking", "reasoning", "thought")},
    **{
        f"<{tag}>": _Block((f"</{tag}>",))
        for tag in ("tools", "tool_call", "tool_calls", "function_call", "function_calls")
    },
    "<tool_response>": _Block(("</tool_response>",), may_call=False),
    "[THINK]": _Block(("[/THINK]",), may_call=False),
    "<function=": _Block(("</function>",), keeps_opener=True),
    "[TOOL_CALLS]": _Block(("[TOOL_CALLS]",)),
    "[TOOL_CALL_START]": _Block(("[TOOL_CALL_END]",)),
    "<|python_tag|>": _Block(("<|eom_id|>", "<|eot_id|>")),
    "<｜tool▁calls▁begin｜>": _Block(("<｜tool▁calls▁end｜>",)),
    "```": _Block(("```",)),
}
_HEADER = _Block(("<|message|>",), keeps_opener=True)
_BLOCKS |= {"<|channel|>": _HEADER, "<|start|>": _HEADER}
_STRAYS = {closer for block in _BLOCKS.values() for closer in block.closers} | {*_HARMONY_ENDS, "<|im_end|>"}
_MARKS = sorted({*_BLOCKS, *_STRAYS}, key=len, reverse=True)
_STARTS = {mark[:size] for mark in _MARKS for size in range(1, len(mark))}
_SUSPECT = re.compile(r"[<\[{`]")
_JSON_START = re.compile(r'(\[\s{0,16})?\{\s{0,16}"')
_MAYBE_JSON = re.compile(r"\[\s{0,16}|(\[\s{0,16})?\{\s{0,16}")
_MARK = re.compile("|".join(map(re.escape, _MARKS)))
# Away from the end of the text, where it may be unfinished, markup is known at a glance.
_MARKUP = re.compile(rf"{_MARK.pattern}|{_JSON_START.pattern}|{_SUSPECT.pattern}(?!.{{40}})", re.DOTALL)
_JSON_MARK = re.compile(r'\\.?|["{}\[\]]', re.DOTALL)
_LONGEST_CLOSER = max(map(len, _STRAYS))


class SpeakableText:
    """Feed it text as it arrives. Only a tail that may be the start of markup is held back."""

    def __init__(self, prompt: Prompt) -> None:
        offered = () if prompt.speak_only else prompt.tools
        self._tools = {tool["function"]["name"]: tool for tool in offered}
        self._wants_json = prompt.schema is not None
        self._pending = ""
        self._block: _Block | None = None
        self._inside: list[str] = []
        self._depth = 0
        self._in_string = False
        self._spoke = False
        self.calls: list[ToolCall] = []
        self._afterword: list[str] = []

    def feed(self, text: str, *, after_a_call: bool = False) -> str:
        """Words that follow a call are kept for `finish`, so that they never overtake it."""
        self._pending += text
        said: list[str] = []
        while self._pending and self._advance(self._afterword if after_a_call or self.calls else said):
            pass
        return self._tidy("".join(said))

    def finish(self) -> str:
        """The end of the text, which goes after the calls. An unclosed block still counts as markup."""
        if self._block or self._depth:
            self._close(len(self._pending), 0)
        tail = self._pending if len(self._pending) == 1 or self._wants_json else ""
        return self._tidy("".join([*self._afterword, tail]))

    def _tidy(self, text: str) -> str:
        text = text if self._spoke else text.lstrip()
        self._spoke = self._spoke or bool(text)
        return text

    def _advance(self, said: list[str]) -> bool:
        if self._block:
            return self._skip_block(self._block)
        if self._depth:
            return self._skip_json()
        suspect = (_SUSPECT if self._wants_json else _MARKUP).search(self._pending)
        cut = suspect.start() if suspect else len(self._pending)
        said.append(self._pending[:cut])
        self._pending = self._pending[cut:]
        if self._wants_json and (self._spoke or self._pending.startswith(("{", "[", "`"))):
            # JSON is read by code, and markup inside its strings is data.
            said.append(self._pending)
            self._pending = ""
        return bool(self._pending) and self._open(said)

    def _open(self, said: list[str]) -> bool:
        pending = self._pending
        if mark := _MARK.match(pending):
            self._block = _BLOCKS.get(mark[0])
            self._inside = [mark[0]] if self._block and self._block.keeps_opener else []
            self._pending = pending[mark.end() :]
        elif _JSON_START.match(pending):
            self._depth, self._in_string, self._inside, self._pending = 1, False, [pending[0]], pending[1:]
        elif pending in _STARTS or _MAYBE_JSON.fullmatch(pending):
            return False
        else:
            said.append(pending[0])
            self._pending = pending[1:]
        return True

    def _skip_block(self, block: _Block) -> bool:
        found = [(at, closer) for closer in block.closers if (at := self._pending.find(closer)) >= 0]
        if not found:
            self._inside.append(self._pending[:-_LONGEST_CLOSER])
            self._pending = self._pending[-_LONGEST_CLOSER:]
            return False
        at, closer = min(found)
        body = self._close(at, len(closer))
        if closer == "[TOOL_CALLS]":
            self._block = block
        elif block is _HEADER and ("final" not in body or "to=" in body):
            self._block, self._inside = _Block(_HARMONY_ENDS, may_call="to=" in body), [body]
        return True

    def _skip_json(self) -> bool:
        end = len(self._pending)
        for mark in _JSON_MARK.finditer(self._pending):
            if mark[0] == "\\":
                end = mark.start()
            elif mark[0] == '"':
                self._in_string = not self._in_string
            elif not self._in_string and len(mark[0]) == 1:
                self._depth += 1 if mark[0] in "{[" else -1
                if not self._depth:
                    self._close(mark.end(), 0)
                    return True
        self._inside.append(self._pending[:end])
        self._pending = self._pending[end:]
        return False

    def _close(self, end: int, closer_size: int) -> str:
        body = "".join(self._inside) + self._pending[:end]
        if self._block is None or (self._block.may_call and self._block is not _HEADER):
            self.calls += calls_in_text(body.removeprefix("json"), self._tools)[: MAX_CALLS - len(self.calls)]
        self._block, self._depth, self._inside, self._pending = None, 0, [], self._pending[end + closer_size :]
        return body
