"""The wire format of a streamed chat completion, with the variations that providers have."""

import msgspec

from minutka.exact_json import Json, as_text


class FunctionFragment(msgspec.Struct):
    name: str | None = None
    arguments: Json = None

    def written_arguments(self) -> str:
        return "" if self.arguments is None else as_text(self.arguments)


class CallFragment(msgspec.Struct):
    index: int | None = None
    id: str | None = None
    function: FunctionFragment | None = None


class Delta(msgspec.Struct):
    content: str | list[dict[str, Json]] | None = None
    refusal: str | None = None
    reasoning: Json = None
    reasoning_content: Json = None
    tool_calls: list[CallFragment] | None = None
    function_call: FunctionFragment | None = None

    def fragments(self) -> list[CallFragment]:
        return self.tool_calls or ([CallFragment(function=self.function_call)] if self.function_call else [])

    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(part.get("text") or "") for part in self.content if part.get("type") == "text")
        return self.content or self.refusal or ""

    def characters(self) -> int:
        functions = (fragment.function for fragment in self.fragments() if fragment.function)
        return len(self.text()) + sum(len(function.written_arguments()) for function in functions)

    def has_output(self) -> bool:
        return bool(self.content or self.fragments() or self.reasoning or self.reasoning_content)


class Choice(msgspec.Struct):
    delta: Delta | None = None
    message: Delta | None = None
    finish_reason: str | None = None


class TokenCounts(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Chunk(msgspec.Struct):
    choices: list[Choice] | None = None
    usage: TokenCounts | None = None
    error: Json = None

    def delta(self) -> Delta | None:
        return self.choices[0].delta or self.choices[0].message if self.choices else None


read_chunk = msgspec.json.Decoder(Chunk).decode


def event_data(lines: list[bytes]) -> list[bytes]:
    """The payloads among lines of server-sent events."""
    found = (line[5:].strip() for line in lines if line.startswith(b"data:"))
    return [data for data in found if data not in (b"", b"[DONE]")]
