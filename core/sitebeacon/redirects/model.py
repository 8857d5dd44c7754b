"""The URLs that a build breaks, and the folders that move."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from sitebeacon.manifest.model import Why


class Broken(Struct, frozen=True, omit_defaults=True):
    """An address that does not work once this build is deployed."""

    url: str
    why: Why
    target: str | None = None
    """Where the page is now, or where the redirect leads or led."""
    closest: str | None = None
    """For a page that is gone, the new page that it most resembles."""


class Breakage(NamedTuple):
    broken: Sequence[Broken] = ()
    """These addresses work on the live site, and will stop working."""
    still_broken: Sequence[Broken] = ()
    """These stopped working in a recent deploy."""
    never_worked: Sequence[Broken] = ()
    """These redirects are faulty, but start from addresses that do not work now either."""
    is_checked: bool = True
    """This is False if the live site's addresses are not known."""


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


def by_shift(moves: Mapping[str, str]) -> dict[Shift, list[str]]:
    """The old paths of the pages that kept their names, grouped by how their folder changed."""
    groups = defaultdict(list)
    for old, new in moves.items():
        if (shift := Shift.between(old, new)).apply(old) == new:
            groups[shift].append(old)
    return groups
