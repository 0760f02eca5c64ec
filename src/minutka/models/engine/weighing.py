"""How likely the model finds each of a reply's possible endings.

All forks and endings form one tree of tokens after the prompt. Each pass reads the branches that
can still matter, side by side, under a mask that lets a token see only its own ancestors. A
hundred endings then cost about as much as writing the best one.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from minutka.errors import ModelError
from minutka.models.engine.chat import ChatFormat
from minutka.models.engine.decoder import Decoder, shared_length
from minutka.models.seam import Fork, Prompt

_ROOM_FOR_BRANCHES = 1024
_NEGLIGIBLE = math.log(0.01)
_BRANCHES_PER_PASS = 4
_LOOK_AHEAD = 2
_HIDDEN = -1e9


@dataclass(eq=False)
class _Node:
    token: int
    parent: "_Node | None"
    depth: int
    children: dict[int, "_Node"] = field(default_factory=dict)
    log_odds: float | None = None
    """Of the path from the fork to here. Known once the parent has been read."""
    column: int | None = None
    """Where the decoder keeps this token, once it has been read."""

    def grow(self, tokens: Sequence[int]) -> "_Node":
        node = self
        for token in tokens:
            node = node.children.setdefault(token, _Node(token, node, node.depth + 1))
        return node

    def lineage(self) -> Iterator["_Node"]:
        node = self
        while node.parent:
            yield node
            node = node.parent


def weigh(decoder: Decoder, chat: ChatFormat, prompt: Prompt, forks: Sequence[Fork]) -> Iterator[list[float]]:
    context = decoder.shape.context
    head = chat.tokens(prompt, context - min(_ROOM_FOR_BRANCHES, context // 2))
    paths = [[head[-1:] + chat.encode(fork.start + ending) for ending in fork.endings] for fork in forks]
    stems = [_stem(endings) for endings in paths]
    common = _stem(stems)
    trunk = head[:-1] + common
    unread = trunk[decoder.recall(trunk) :]
    if len(unread) > 64:
        decoder.extend(unread)
        unread = []
    tree = _Tree(decoder, len(trunk) - len(unread), unread)
    leaves = [
        tree.add(stem[len(common) :], [path[len(stem) :] for path in endings])
        for stem, endings in zip(stems, paths, strict=True)
    ]
    while nodes := [node for endings in leaves for node in _worth_reading(endings)]:
        tree.read(nodes)
        if tree.width > len(trunk) + _ROOM_FOR_BRANCHES * 3 // 4:
            raise ModelError("The embedded model could not settle on an answer.")
    for endings in leaves:
        scores = np.array([-np.inf if leaf.log_odds is None else leaf.log_odds for leaf in endings])
        odds = np.exp(scores - scores.max())
        yield (odds / odds.sum()).tolist()


def _stem(paths: Sequence[list[int]]) -> list[int]:
    """What all paths start with, leaving each at least one token."""
    return paths[0][: min(min(shared_length(paths[0], path), len(path) - 1) for path in paths)]


def _worth_reading(leaves: list[_Node]) -> list[_Node]:
    """The unread branches that may still beat or rival the best ending, each with what follows it for certain."""
    fronts = {next(node for node in leaf.lineage() if node.log_odds is not None): None for leaf in leaves}
    best = max(node.log_odds or 0 for node in fronts)
    rivals = [node for node in fronts if node.children and (node.log_odds or 0) >= best + _NEGLIGIBLE]
    chosen = []
    for node in sorted(rivals, key=lambda node: -(node.log_odds or 0))[:_BRANCHES_PER_PASS]:
        chosen.append(node)
        for _ in range(_LOOK_AHEAD if (node.log_odds or 0) >= best - 1 else 0):
            inner = [child for child in node.children.values() if child.children]
            if len(inner) != 1:
                break
            node = inner[0]
            chosen.append(node)
    return chosen


class _Tree:
    def __init__(self, decoder: Decoder, known: int, unread: list[int]) -> None:
        self._decoder, self._known, self._unread, self.width = decoder, known, unread, known
        self._top = _Node(0, None, known - 1).grow(unread)

    def add(self, stem: list[int], endings: list[list[int]]) -> list[_Node]:
        parent = self._top.grow(stem[:-1])
        fork = _Node(stem[-1], parent, parent.depth + 1, log_odds=0)  # not shared: its odds start afresh
        return [fork.grow(ending) for ending in endings]

    def read(self, asked: list[_Node]) -> None:
        nodes: list[_Node] = []
        for node in asked:
            for ancestor in reversed([each for each in node.lineage() if each.column is None]):
                ancestor.column, self.width = self.width, self.width + 1
                nodes.append(ancestor)
        mask = np.zeros((len(nodes), self.width), np.float32)
        mask[:, self._known :] = _HIDDEN
        for row, node in enumerate(nodes):
            mask[row, [each.column or 0 for each in node.lineage()]] = 0
        rows = [nodes.index(node) for node in asked]
        log_odds = self._decoder.run([node.token for node in nodes], [node.depth for node in nodes], mask, rows)
        self._decoder.settle(self._unread)
        self._unread = []
        for node, following in zip(asked, log_odds, strict=True):
            for token, child in node.children.items():
                child.log_odds = (node.log_odds or 0) + float(following[token])
