"""What a run of the kit covered."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

import attrs

from gridkit.testing._coverage.probes import Site
from gridkit.testing._laws import CLAIMS

_NO_CLAIM = (
    "Laws alone cannot know if this is the game you meant: claim a reference, invariants or"
    " symmetries."
)


@attrs.frozen(repr=False)
class Report:
    """What `check_game` covered. Print it to see the parts of the rules that never ran.

    Only `check_game` makes these.
    """

    name: str
    """The game's name."""
    games: int
    """How many games were begun."""
    positions: int
    """How many positions were reached."""
    checks: Mapping[str, int]
    """How many positions each law and claim examined. A law with nothing to check has 0."""
    lines: tuple[int, int]
    """How many lines of the rules ran, and how many there are."""
    branches: tuple[int, int]
    """How many ways out of the rules' conditions were taken, and how many there are."""
    unreached: tuple[tuple[str, int, str], ...]
    """The file, the line number and a description of each line or branch that never ran."""

    def __repr__(self) -> str:
        return (
            f"<{self.name}: {self.positions:,} positions of {self.games:,} games;"
            f" {self.lines[0]} of {self.lines[1]} lines"
            f" and {self.branches[0]} of {self.branches[1]} branches reached>"
        )

    def __str__(self) -> str:
        gaps = (f"  {_short(file)}:{line}: {what}" for file, line, what in self.unreached)
        caveat = [] if self.checks.keys() & CLAIMS else [_NO_CLAIM]
        return "\n".join([repr(self)[1:-1], *gaps, *caveat])


def coverage(
    sites: Mapping[int, Site], reached: Collection[int]
) -> tuple[tuple[int, int], tuple[int, int], tuple[tuple[str, int, str], ...]]:
    """The `lines`, `branches` and `unreached` of a report."""
    blocks = {number: site for number, site in sites.items() if site.after is None}
    lines = {(site.file, line) for site in blocks.values() for line in site.lines}
    ran = {(site.file, at) for n, site in blocks.items() if n in reached for at in site.lines}
    branches = sites.keys() - blocks.keys()
    gaps = [
        (site.file, site.lines[0], f"`{site.text}` {site.missed}")
        for number, site in sites.items()
        # Inside a part that never ran, nothing more needs saying.
        if number not in reached and (site.within is None or site.within in reached)
    ]
    taken = sum(number in reached for number in branches)
    return (len(ran), len(lines)), (taken, len(branches)), tuple(sorted(gaps))


def _short(file: str) -> str:
    path, here = Path(file), Path.cwd()
    return os.fspath(path.relative_to(here)) if path.is_relative_to(here) else file
