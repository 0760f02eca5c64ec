"""Ids that follow from a request, so that its repeat arrives at the same one."""

from hashlib import sha256

from minutka import exact_json


def digest(*parts: object) -> str:
    return sha256(exact_json.encode(parts)).hexdigest()[:32]
