"""Finds a model's converted files in the cache folder, downloading and converting them the first time."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from filelock import FileLock
from platformdirs import user_cache_path

from minutka.errors import ModelError, SettingsError
from minutka.models.engine.shape import Shape

Report: TypeAlias = Callable[[str, int, int], None]

_FORMAT = 1
_TEXT_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
)
_WAY_OUT = "Set MINUTKA_MODEL to another hub name or a folder, or MINUTKA_MODEL_URL to an OpenAI-compatible endpoint."


def converted(name: str, report: Report) -> Path:
    """Once converted, a model loads with no network and without its original files."""
    local = Path(name).expanduser()
    target = user_cache_path("minutka") / "models" / _folder_name(name, local)
    if target.is_dir():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        if not target.is_dir():
            source = local if local.is_dir() else _download(name, report)
            _convert(name, source, target, report)
    return target


def _folder_name(name: str, local: Path) -> str:
    identity = [name]
    if local.is_dir():
        files = sorted(local.resolve().iterdir())
        identity = [f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files if path.is_file()]
    digest = hashlib.sha256(repr([_FORMAT, *identity]).encode()).hexdigest()[:12]
    return f"{re.sub(r'[^A-Za-z0-9.]+', '-', local.name)[:60]}-{digest}"


def _check(name: str, source: Path) -> Shape:
    try:
        return Shape.read(source)
    except (OSError, ValueError) as error:
        raise SettingsError(f"The embedded engine can't run {name}: {error}. {_WAY_OUT}") from None


def _download(name: str, report: Report) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import HFValidationError
    from tqdm import tqdm  # type: ignore[import-untyped]

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": False, "mininterval": 0.2})

        def display(self, *_: Any, **__: Any) -> None:
            if self.unit == "B" and self.total and self.total > 50e6:
                report(f"Downloading {name}", self.n, self.total)

    try:
        _check(name, Path(hf_hub_download(name, "config.json")).parent)
        source = Path(snapshot_download(name, allow_patterns=[*_TEXT_FILES, "model*.safetensors"], tqdm_class=Bar))
    except HFValidationError:
        raise SettingsError(f"MINUTKA_MODEL is {name}, which is neither a folder nor a hub name.") from None
    except SettingsError:
        raise
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        lines = str(error.__cause__ or error).strip().splitlines() or [type(error).__name__]
        raise ModelError(f"The model {name} could not be downloaded: {lines[0].rstrip('.')}. {_WAY_OUT}") from None
    # An interrupted download leaves gigabytes that the hub's client neither resumes nor removes.
    for leftover in source.parent.parent.glob("blobs/*.incomplete"):
        if leftover.with_name(leftover.name.partition(".")[0]).exists():
            leftover.unlink(missing_ok=True)
    return source


def _convert(name: str, source: Path, target: Path, report: Report) -> None:
    from minutka.models.engine.graph import write_graph

    shape = _check(name, source)
    if not (source / "tokenizer.json").is_file() or not any(source.glob("model*.safetensors")):
        raise SettingsError(f"{name} lacks tokenizer.json or model.safetensors. {_WAY_OUT}")
    draft = Path(f"{target}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    write_graph(source, draft, shape, lambda done, total: report(f"Preparing {name} for this computer", done, total))
    for file in _TEXT_FILES:
        if (source / file).is_file():
            shutil.copyfile(source / file, draft / file)
    for path in draft.iterdir():
        with path.open("r+b") as written:
            os.fsync(written.fileno())
    draft.rename(target)
