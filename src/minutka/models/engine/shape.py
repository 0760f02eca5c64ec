"""A decoder's dimensions, from its config.json."""

from pathlib import Path
from typing import Self

import msgspec

from minutka.exact_json import Json

FAMILIES = ("llama", "qwen2", "qwen3", "smollm3")
LONGEST_CONTEXT = 8192


class Shape(msgspec.Struct):
    model_type: str
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    max_position_embeddings: int
    rms_norm_eps: float
    vocab_size: int
    num_key_value_heads: int | None = None
    head_dim: int | None = None
    rope_theta: float = 10_000
    rope_scaling: dict[str, Json] | None = None
    rope_parameters: dict[str, Json] | None = None
    no_rope_layers: list[int] | None = None
    quantization_config: Json = None

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Raises ValueError for a model that the engine would run wrongly."""
        config = msgspec.json.decode((folder / "config.json").read_bytes(), type=dict[str, Json])
        if config.get("model_type") not in FAMILIES:
            raise ValueError(f"its family is {config.get('model_type')}, and the engine runs {', '.join(FAMILIES)}")
        shape = msgspec.convert(config, cls)
        if shape.quantization_config:
            raise ValueError("its weights are already quantised")
        rope = shape.rope_scaling or shape.rope_parameters or {}
        if rope.get("rope_type", rope.get("type", "default")) != "default":
            raise ValueError("it scales its rotary positions")
        shape.rope_theta = rope.get("rope_theta", shape.rope_theta)
        return shape

    @property
    def kv_heads(self) -> int:
        return self.num_key_value_heads or self.num_attention_heads

    @property
    def head_size(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads

    @property
    def context(self) -> int:
        return min(self.max_position_embeddings, LONGEST_CONTEXT)

    def rotates(self, layer: int) -> bool:
        return not self.no_rope_layers or bool(self.no_rope_layers[layer])
