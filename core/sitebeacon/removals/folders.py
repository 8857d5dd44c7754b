"""This infers the move of a folder from the moves of its pages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple


class Shift(NamedTuple):
    """Two folders, each ending in a slash or empty for the site's root."""

    old: str
    new: str

    @classmethod
    def between(cls, old: str, new: str) -> "Shift":
        """The folders that are left when two paths lose their file names and common ending."""
        before, after = old.split("/")[:-1], new.split("/")[:-1]
        while before and after and before[-1] == after[-1]:
            del before[-1], after[-1]
        return cls("".join(f"{name}/" for name in before), "".join(f"{name}/" for name in after))

    def apply(self, path: str) -> str:
        return self.new + path.removeprefix(self.old)


def folders_of(path: str) -> Iterator[str]:
    """Every folder that holds a path, from the deepest to the root."""
    end = len(path)
    while end >= 0:
        end = path.rfind("/", 0, end)
        yield path[: end + 1]


def count_by_folder(paths: Iterable[str]) -> Counter[str]:
    """How many of the paths lie in or below each folder."""
    return Counter(folder for path in paths for folder in folders_of(path))


def by_shift(moves: Mapping[str, str]) -> dict[Shift, list[str]]:
    """The old paths of the pages that kept their names, grouped by how their folder changed."""
    groups = defaultdict(list)
    for old, new in moves.items():
        if (shift := Shift.between(old, new)).apply(old) == new:
            groups[shift].append(old)
    return groups


class MovedFolders:
    """The folders in which most of the removed pages, and at least two, went the same way."""

    def __init__(self, moves: Mapping[str, str], removed: Iterable[str]) -> None:
        totals = count_by_folder(removed)
        self._shifts = {
            shift.old: shift
            for shift, paths in by_shift(moves).items()
            if len(paths) >= 2 and 2 * len(paths) > totals[shift.old]
        }

    def expected_path(self, old: str) -> str | None:
        """Where a page would be now, had it gone with its folder."""
        shifts = (self._shifts[folder] for folder in folders_of(old) if folder in self._shifts)
        return next((shift.apply(old) for shift in shifts), None)
