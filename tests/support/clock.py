"""Import `still_clock` into a test module, and "tomorrow" can't change in the middle of a test."""

from datetime import UTC, datetime

import pytest

from minutka import Agent

SATURDAY_AFTERNOON = datetime(2030, 5, 18, 16, tzinfo=UTC)


@pytest.fixture(autouse=True)
def still_clock(monkeypatch):
    monkeypatch.setattr(Agent, "clock", staticmethod(lambda: SATURDAY_AFTERNOON))
