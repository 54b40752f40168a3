"""Fictional posts made afresh from patterns, which cover the ways to put a thing more evenly than examples can."""

import re
from random import Random

from crisiswire_engine.training.reader.marked import Marked, from_inline

_PIECE = re.compile(r"\$[a-z]+|[<>|]|[^<>|$]+|\$")
_STANDING = re.compile(r"~([a-z]*)~([^~]*)")

type Choice = list[list[str | Choice]]


class Patterns:
    """`$name = a|b` names a choice, and `<a|b>` is one in place. After `~c~`, the `*` of a count's tag is `c`."""

    def __init__(self, lines: list[str], seed: int) -> None:
        named = (line.split(" = ", 1) for line in lines if line[0] == "$")
        self._named = {name: _parse(choice) for name, choice in named}
        self._posts, self._random = [_parse(line) for line in lines if line[0] != "$"], Random(seed)

    def posts(self, each: int) -> list[Marked]:
        lines = (self._expand(pattern) for pattern in self._posts for _ in range(each))
        stood = (_STANDING.sub(lambda part: part[2].replace("*=", f"{part[1]}="), line) for line in lines)
        return [from_inline(line.replace("*=", "="), "patterns") for line in stood]

    def _expand(self, choice: Choice) -> str:
        pieces = (
            self._named.get(piece, piece) if isinstance(piece, str) else piece for piece in self._random.choice(choice)
        )
        return "".join(piece if isinstance(piece, str) else self._expand(piece) for piece in pieces)


def _parse(text: str) -> Choice:
    opened: list[Choice] = [[[]]]
    for piece in _PIECE.findall(text):
        if piece == "<":
            opened.append([[]])
        elif piece == "|":
            opened[-1].append([])
        else:
            whole = opened.pop() if piece == ">" else piece
            opened[-1][-1].append(whole)
    (choice,) = opened
    return choice
