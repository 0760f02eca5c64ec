"""Yandex AI Studio: OpenAI's protocol, with an API key and a folder."""

import re

from minutka.models.remote import RemoteModel
from minutka.settings import Settings


class Yandex(RemoteModel):
    def __init__(self, settings: Settings, prefix: str) -> None:
        name = settings.model or "yandexgpt/latest"
        in_name = re.match(r"gpt://([^/]+)/", name)
        self._folder = settings.model_project or (in_name[1] if in_name else "")
        name = name if "://" in name else f"gpt://{self._folder}/{name}"
        url, key = settings.model_url or "", settings.model_key
        super().__init__(url, name, key, prefix=prefix, ca_bundle=settings.model_ca_bundle)

    async def _credentials(self) -> dict[str, str]:
        if not re.fullmatch(r"[A-Za-z0-9_-]+", self._folder):
            raise self._error("needs a folder's id", "MINUTKA_MODEL_PROJECT, or write the model as gpt://FOLDER/NAME")
        return {"Authorization": f"Api-Key {self._key}", "OpenAI-Project": self._folder}
