"""Language models: an OpenAI-compatible endpoint, or the embedded engine."""

from minutka.models.seam import Fork, Message, Model, OpenedModel, Piece, Prompt, ToolCall, Usage, Weigher
from minutka.settings import Settings

__all__ = ["Fork", "Message", "Model", "OpenedModel", "Piece", "Prompt", "ToolCall", "Usage", "Weigher", "open_model"]


def open_model(settings: Settings) -> OpenedModel:
    """The configured model. Nothing is connected, downloaded or loaded until it is used."""
    if settings.model_url:
        from minutka.models.remote import RemoteModel

        return RemoteModel(settings.model_url, settings.model, settings.model_key)
    from minutka.models.embedded import EmbeddedModel

    return EmbeddedModel(settings.model)
