from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

T = TypeVar("T")


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def split(items: Sequence[T], between: Callable[[T, T], bool]) -> list[list[T]]:
    pieces = [[items[0]]]
    for before, after in pairwise(items):
        if between(before, after):
            pieces.append([])
        pieces[-1].append(after)
    return pieces
