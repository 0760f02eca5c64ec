"""Tests that need a program skip where it is missing, but never in CI."""

import os

import pytest


def require(found, hint):
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(hint)
    return found
