"""One loaded embedded model for all tests marked `model`."""

import functools

from support.programs import require

from minutka.models import open_model
from minutka.models.embedded import is_installed
from minutka.settings import Settings


def require_embedded():
    require(is_installed(), "The embedded model is not installed: run `uv sync --extra local`.")


@functools.cache
def embedded_model():
    """The default model. It serves any event loop, and exits with the test run; closing it costs a reload."""
    require_embedded()
    return open_model(Settings())
