"""One loaded embedded model for all tests marked `model`."""

import functools
import os

import pytest

from minutka.models import open_model
from minutka.models.embedded import is_installed
from minutka.settings import Settings


def require_embedded():
    """Skips where the extra is missing, but fails in CI."""
    if not is_installed():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("The embedded model is not installed: run `uv sync --extra local`.")


@functools.cache
def embedded_model():
    """The default model. It serves any event loop, and exits with the test run; closing it costs a reload."""
    require_embedded()
    return open_model(Settings())
