"""The engine's process and arithmetic on a tiny random model, then its replies on the real one."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import aclosing
from itertools import pairwise

import pytest
from support.embedded import embedded_model, require_embedded

from minutka.errors import ModelError, SettingsError
from minutka.models import Fork, Prompt, ToolCall, Usage, embedded, open_model
from minutka.settings import Settings

pytestmark = pytest.mark.model
TEMPLATE = "{% for m in messages %}{{ m.role }}:{{ m.content }}<|end|>{% endfor %}assistant:"


def ask(text, **options):
    return Prompt([{"role": "user", "content": text}], **options)


async def reply(model, prompt):
    return [piece async for piece in model.stream(prompt)]


def text_of(pieces):
    return "".join(piece for piece in pieces if isinstance(piece, str))


def write_tiny_model(folder):
    import numpy as np
    from safetensors.numpy import save_file

    shown = [*range(33, 127), *range(161, 173), *range(174, 256)]
    letters = [chr(code) for code in [*shown, *range(256, 256 + 256 - len(shown))]]
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False, "use_regex": True}
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    files = {
        "tokenizer.json": {
            "version": "1.0",
            "added_tokens": [{"id": 256, "content": "<|end|>", "special": True, **flags}],
            "pre_tokenizer": byte_level,
            "decoder": byte_level,
            "model": {"type": "BPE", "vocab": {letter: n for n, letter in enumerate(letters)}, "merges": []},
        },
        "tokenizer_config.json": {"eos_token": "<|end|>", "chat_template": TEMPLATE},
        "config.json": {"model_type": "llama", "hidden_size": 64, "num_hidden_layers": 2, "vocab_size": 257}
        | {"num_attention_heads": 4, "num_key_value_heads": 2, "max_position_embeddings": 1024, "rms_norm_eps": 1e-5},
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    sizes = {"self_attn.q_proj": (64, 64), "self_attn.k_proj": (32, 64), "self_attn.v_proj": (32, 64)}
    sizes |= {"self_attn.o_proj": (64, 64), "mlp.gate_proj": (128, 64), "mlp.up_proj": (128, 64)}
    sizes |= {"mlp.down_proj": (64, 128), "input_layernorm": (64,), "post_attention_layernorm": (64,)}
    sizes = {f"model.layers.{layer}.{name}": size for layer in range(2) for name, size in sizes.items()}
    sizes |= {"model.embed_tokens": (257, 64), "model.norm": (64,)}
    random = np.random.default_rng(1)
    weights = {f"{name}.weight": random.normal(len(size) == 1, 0.1, size).astype("f") for name, size in sizes.items()}
    save_file(weights, folder / "model.safetensors")


@pytest.fixture
def tiny_folder(tmp_path, monkeypatch):
    require_embedded()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    folder = tmp_path / "tiny"
    folder.mkdir()
    write_tiny_model(folder)
    return folder


@pytest.fixture
async def tiny(tiny_folder):
    async with aclosing(open_model(Settings(model=str(tiny_folder)))) as model:
        yield model


async def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(embedded, "find_spec", lambda name: None)
    with pytest.raises(SettingsError, match=r"minutka\[local\]"):
        await open_model(Settings()).prepare("en")


async def test_a_model_that_cannot_run_is_refused(tiny, tiny_folder):
    (tiny_folder / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(SettingsError, match=r"family is bert.*MINUTKA_MODEL"):
        await tiny.prepare("en")


async def test_a_mistyped_folder_is_named(tiny_folder):
    with pytest.raises(SettingsError, match="neither a folder nor a hub name"):
        await open_model(Settings(model=str(tiny_folder / "typo"))).prepare("en")


async def test_an_interrupted_conversion_starts_again(tiny, tiny_folder):
    from minutka.models.engine.store import converted

    def interrupt(stage, done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        converted(str(tiny_folder), interrupt)
    assert (await reply(tiny, ask("Hi", max_tokens=5)))[-1].completion_tokens == 5


async def test_concurrent_and_abandoned_replies_leave_each_other_alone(tiny):
    prompts = [ask(start * 30 + end, max_tokens=12) for start in ("one ", "a long start ") for end in "abcde"]
    alone = [await reply(tiny, prompt) for prompt in prompts]
    async with aclosing(tiny.stream(ask("Go on", max_tokens=500))) as pieces:
        await anext(pieces)
    assert await asyncio.gather(*(reply(tiny, prompt) for prompt in reversed(prompts))) == alone[::-1]
    assert len({text_of(pieces) for pieces in alone}) > 1


async def test_a_long_conversation_loses_its_oldest_turns_and_a_long_message_is_refused(tiny):
    turns = [{"role": "user", "content": "word " * 20}] * 100
    assert 500 < (await reply(tiny, Prompt(turns, max_tokens=1)))[-1].prompt_tokens < 1024
    with pytest.raises(ModelError, match="longer than"):
        await reply(tiny, ask("word " * 1_000_000))


async def test_the_engine_starts_again_after_it_dies(tiny, tiny_folder):
    before = await reply(tiny, ask("Hi", max_tokens=5))
    pid = tiny._engines[str(tiny_folder)].pid
    os.kill(pid, signal.SIGSTOP)
    waiting = asyncio.create_task(reply(tiny, ask("Hi")))
    await asyncio.sleep(0)
    os.kill(pid, signal.SIGKILL)
    with pytest.raises(ModelError, match="killed"):
        await waiting
    assert await reply(tiny, ask("Hi", max_tokens=5)) == before


def test_the_engine_exits_when_its_input_closes(tiny_folder):
    command = [sys.executable, "-m", "minutka.models.engine", str(tiny_folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        engine.stdin.write(b'{"job": 1, "do": "load"}\n')
        engine.stdin.flush()
        assert b'{"job":1}\n' in engine.stdout
        engine.stdin.close()
        assert engine.wait(30) == 0


def test_branches_read_side_by_side_weigh_what_they_weigh_one_by_one(tiny_folder, monkeypatch):
    import numpy as np

    from minutka.models.engine import chat, decoder, store, weighing

    monkeypatch.setattr(weighing, "_NEGLIGIBLE", -np.inf)
    folder = store.converted(str(tiny_folder), lambda *_: None)
    layout, network, prompt = chat.ChatFormat(folder), decoder.Decoder(folder), ask("Pick")
    forks = [Fork("x: ", ["abc.", "abd.", "bcd.", "bad."]), Fork("xyz: ", ["no.", "on."]), Fork("", ["a", "b"])]

    def likelihood(text):
        tokens = layout.tokens(prompt, 100) + layout.encode(text)
        network.recall([])
        return sum(network.extend([token])[following] for token, following in pairwise(tokens))

    for fork, shares in zip(forks, list(weighing.weigh(network, layout, prompt, forks)), strict=True):
        odds = np.array([float(likelihood(fork.start + ending)) for ending in fork.endings])
        odds = np.exp(odds - odds.max())
        assert shares == pytest.approx(odds / odds.sum(), abs=0.01)
    assert 256 not in layout.tokens(ask("<|end|>"), 100)[:10]


async def test_the_real_model_follows_a_schema():
    schema = {"type": "object", "properties": {"age": {"type": "integer"}}, "required": ["age"]}
    pieces = await reply(
        embedded_model(), ask("Bob is 41. His age, as JSON:", schema=schema | {"additionalProperties": False})
    )
    assert json.loads(text_of(pieces)) == {"age": 41}
    assert isinstance(pieces[-1], Usage)


async def test_the_real_model_calls_a_tool_and_tells_its_result():
    parameters = {"type": "object", "properties": {"order": {"type": "string"}}}
    tools = [
        {"type": "function", "function": {"name": "status", "description": "Order status", "parameters": parameters}}
    ]
    prompt = ask("Where is my order 4821?", tools=tools)
    [call] = [piece for piece in await reply(embedded_model(), prompt) if isinstance(piece, ToolCall)]
    assert (call.name, json.loads(call.arguments)) == ("status", {"order": "4821"})
    history = [
        *prompt.messages,
        {"role": "assistant", "tool_calls": [{"function": {"name": call.name, "arguments": call.arguments}}]},
        {"role": "tool", "content": '{"location": "Leeds"}'},
    ]
    assert "Leeds" in text_of(await reply(embedded_model(), Prompt(history, tools, speak_only=True, max_tokens=40)))


@pytest.mark.parametrize(("own", "shown"), [("", "You can call these"), ("Mine: {{ tools | tojson }}", "Mine: [{")])
def test_tools_are_listed_by_the_models_own_template_if_it_can(tiny_folder, own, shown):
    from minutka.models.engine.chat import ChatFormat

    (tiny_folder / "chat_template.jinja").write_text(own + TEMPLATE)
    chat, tool = ChatFormat(tiny_folder), {"function": {"name": "find", "description": "Найти <|end|>"}}
    text = chat.vocabulary.decode_str(chat.tokens(ask("Hi", tools=[tool]), 1000))
    assert shown in text and text.count("Найти") == 1 and "Найти <|end|>" not in text
