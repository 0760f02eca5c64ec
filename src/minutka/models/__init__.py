"""Language models: an OpenAI-compatible endpoint, or the embedded engine."""

from minutka.models.seam import Fork, Message, Model, OpenedModel, Piece, Prompt, ToolCall, Usage, Weigher, new_call_id
from minutka.settings import MODEL_PREFIX, STANDBY_PREFIX, Settings

__all__ = [
    "Fork",
    "Message",
    "Model",
    "OpenedModel",
    "Piece",
    "Prompt",
    "ToolCall",
    "Usage",
    "Weigher",
    "new_call_id",
    "open_model",
]


def open_model(settings: Settings) -> OpenedModel:
    """The configured model. Nothing is connected, downloaded or loaded until it is used."""
    if settings.model_url and settings.standby:
        from minutka.models.standby import WithStandby

        standby = _endpoint(settings.standby, STANDBY_PREFIX)
        return WithStandby(_endpoint(settings, MODEL_PREFIX), standby, settings.standby_after)
    if settings.model_url:
        return _endpoint(settings, MODEL_PREFIX)
    from minutka.models.embedded import EmbeddedModel

    return EmbeddedModel(settings.model)


def _endpoint(settings: Settings, prefix: str) -> OpenedModel:
    from minutka.models.gigachat import GigaChat
    from minutka.models.remote import RemoteModel
    from minutka.models.yandex import Yandex

    if settings.provider in ("gigachat", "yandex"):
        return (GigaChat if settings.provider == "gigachat" else Yandex)(settings, prefix)
    url, key = settings.model_url or "", settings.model_key
    return RemoteModel(url, settings.model, key, prefix=prefix, ca_bundle=settings.model_ca_bundle)
