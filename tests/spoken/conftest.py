from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from minutka.spoken import Locale

# Both are at noon on Wednesday, 6 January 2027.
RU = Locale("ru", "RU", datetime(2027, 1, 6, 12, tzinfo=ZoneInfo("Europe/Moscow")))
EN = Locale("en", "US", datetime(2027, 1, 6, 12, tzinfo=ZoneInfo("America/New_York")))


@pytest.fixture
def ru():
    return RU


@pytest.fixture
def en():
    return EN


@pytest.fixture
def locale(text):
    """Russian for a case whose `text` has Cyrillic letters."""
    return RU if any("а" <= letter <= "я" for letter in text.lower()) else EN
