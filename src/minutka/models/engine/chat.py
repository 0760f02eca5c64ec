"""A prompt as the tokens that a model was trained to see."""

import json
import re
from datetime import datetime
from functools import partial
from pathlib import Path

from jinja2 import TemplateError
from jinja2.meta import find_undeclared_variables
from jinja2.sandbox import ImmutableSandboxedEnvironment
from llguidance import LLTokenizer

from minutka.errors import ModelError, SettingsError
from minutka.exact_json import Json
from minutka.models.seam import Message, Prompt

_TOOLS = """

# Tools

You can call these functions:
<tools>
{tools}
</tools>

To call one, write its name and arguments as JSON in tags:
<tool_call>
{{"name": <function-name>, "arguments": <args-json-object>}}
</tool_call>"""
_LONGEST_TOKEN = 32


class ChatFormat:
    def __init__(self, folder: Path) -> None:
        tokenizer = (folder / "tokenizer.json").read_text("utf-8")
        settings, template = _read(folder / "tokenizer_config.json"), folder / "chat_template.jinja"
        text = template.read_text("utf-8") if template.is_file() else settings.get("chat_template")
        if not isinstance(text, str):
            raise SettingsError("MINUTKA_MODEL names a model with no chat template. Choose an instruction-tuned one.")
        marks = {key: _content(settings.get(key)) for key in ("bos_token", "eos_token")}
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        # `generation` blocks only mark what a model is trained on.
        text = re.sub(r"(\{%-?\s*)(end)?generation\b", lambda tag: tag[1] + ("endif" if tag[2] else "if true"), text)
        # Jinja's own filter escapes HTML and sorts keys, which no model was trained on.
        jinja.filters["tojson"] = partial(json.dumps, ensure_ascii=False)
        self._knows_tools = "tools" in find_undeclared_variables(jinja.parse(text))
        self._template = jinja.from_string(text, {**marks, "strftime_now": lambda form: datetime.now().strftime(form)})
        added = {token["content"]: token["id"] for token in json.loads(tokenizer)["added_tokens"]}
        self._controls = re.compile("|".join(map(re.escape, added)) or "(?!)")
        self.call_token: int | None = added.get("<tool_call>")
        end: int = added[marks["eos_token"]]
        ends = _read(folder / "generation_config.json").get("eos_token_id") or []
        self.ends = {end, *(ends if isinstance(ends, list) else [ends])}
        self.vocabulary = LLTokenizer(tokenizer, eos_token=end)

    def encode(self, text: str) -> list[int]:
        """Text that only looks like a control token stays text."""
        return self._encode(self._defuse(text))

    def tokens(self, prompt: Prompt, room: int) -> list[int]:
        """The prompt up to the start of the reply, less its oldest turns if it is longer than `room`."""
        messages = [self._plain(message) for message in prompt.messages]
        system = messages.pop(0)["content"] if messages and messages[0]["role"] == "system" else ""
        tools = [self._json(tool) for tool in prompt.tools]
        if tools and not self._knows_tools:
            system += _TOOLS.format(tools="\n".join(tools))
        head = [{"role": "system", "content": system.strip()}] if system else []
        while True:
            text = self._render(head + messages, [json.loads(tool) for tool in tools])
            if len(text) <= room * _LONGEST_TOKEN and len(tokens := self._encode(text)) <= room:
                return tokens
            if len(messages) <= 1:
                raise ModelError(
                    f"The prompt is longer than the {room} tokens that the embedded model can take. "
                    "Shorten the instruction, limit responses with `show`, or set MINUTKA_MODEL_URL."
                )
            del messages[: max(1, len(messages) // 4)]

    def _render(self, messages: list[Message], tools: list[Json]) -> str:
        try:
            return self._template.render(
                messages=messages, tools=tools or None, add_generation_prompt=True, enable_thinking=False
            )
        except TemplateError as error:
            raise ModelError(f"The embedded model's chat template refused the conversation: {error}") from None

    def _plain(self, message: Message) -> Message:
        """Some templates that list tools still drop `tool_calls`, so calls are written out in the common form."""
        text = self._defuse(message.get("content") or "")
        for call in message.get("tool_calls") or ():
            name, arguments = self._json(call["function"]["name"]), self._defuse(call["function"]["arguments"])
            text += f'\n<tool_call>\n{{"name": {name}, "arguments": {arguments}}}\n</tool_call>'
        if message["role"] == "tool" and not self._knows_tools:
            return {"role": "user", "content": f"<tool_response>\n{text}\n</tool_response>"}
        return {"role": message["role"], "content": text.strip()}

    def _json(self, value: Json) -> str:
        return self._defuse(json.dumps(value, ensure_ascii=False))

    def _defuse(self, text: str) -> str:
        return self._controls.sub(lambda control: f"{control[0][0]}\u200b{control[0][1:]}", text)

    def _encode(self, text: str) -> list[int]:
        return self.vocabulary.tokenize_str(text, parse_special=True)


def _read(path: Path) -> Json:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _content(token: Json) -> str:
    return str((token.get("content") if isinstance(token, dict) else token) or "")
