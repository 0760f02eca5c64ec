"""Files from the model hub. One that is already here needs no network."""

import sys
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from minutka.errors import SettingsError


def fetched(repository: str, file: str, way_out: str) -> Path:
    try:
        if isinstance(kept := try_to_load_from_cache(repository, file), str):
            return Path(kept)
        if not file.endswith(".json"):
            print(f"Downloading {repository}/{file}...", file=sys.stderr)
        return Path(hf_hub_download(repository, file))
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        cause = type(error).__name__
        raise SettingsError(f"{repository}/{file} could not be downloaded ({cause}). {way_out}") from None
