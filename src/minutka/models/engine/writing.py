"""Writes a reply, always taking the likeliest token that the prompt's schema allows."""

import codecs
from collections.abc import Iterator

import numpy as np
from llguidance import LLMatcher

from minutka.errors import ModelError
from minutka.exact_json import Json, dumps
from minutka.models.engine.chat import ChatFormat
from minutka.models.engine.decoder import Decoder, Floats
from minutka.models.seam import Prompt

_LONGEST_REPLY = 400
_SPACING: Json = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def write(decoder: Decoder, chat: ChatFormat, prompt: Prompt) -> Iterator[str | tuple[int, int]]:
    """Yields text, then the numbers of tokens read and written."""
    limit = min(prompt.max_tokens or _LONGEST_REPLY, decoder.shape.context // 2)
    tokens = chat.tokens(prompt, decoder.shape.context - limit)
    matcher = None if prompt.schema is None else _matcher(chat, prompt.schema)
    unread, written = tokens[decoder.recall(tokens[:-1]) :], 0
    letters = codecs.getincrementaldecoder("utf-8")("replace")
    while written < limit and not (matcher and matcher.is_stopped()):
        # What the schema leaves no choice about is read in the same pass as the token before it.
        fresh = matcher.compute_ff_tokens() if matcher else []
        if not fresh:
            log_odds, unread = decoder.extend(unread), []
            if chat.call_token is not None and (prompt.speak_only or not prompt.tools):
                log_odds[chat.call_token] = -np.inf
            fresh = [_likeliest(log_odds, matcher)]
            if fresh[0] in chat.ends:
                break
        if matcher:
            matcher.consume_tokens(fresh)
        unread, written = unread + fresh, written + len(fresh)
        yield letters.decode(chat.vocabulary.decode_bytes(fresh).replace(b"\xff", b""))
    yield len(tokens), written


def _matcher(chat: ChatFormat, schema: Json) -> LLMatcher:
    matcher = LLMatcher(chat.vocabulary, LLMatcher.grammar_from_json_schema(dumps(schema), _SPACING), log_level=0)
    if matcher.is_error():
        raise ModelError(f"The embedded model can't follow the schema: {matcher.get_error()}")
    return matcher


def _likeliest(log_odds: Floats, matcher: LLMatcher | None) -> int:
    if matcher is None:
        return int(log_odds.argmax())
    bits = np.frombuffer(matcher.compute_bitmask(), np.uint8)
    allowed = np.flatnonzero(np.unpackbits(bits, bitorder="little")[: len(log_odds)])
    return int(allowed[log_odds[allowed].argmax()])
