"""Play many random histories, and count lost and needless URLs: python -m ... [COUNT [FIRST]]."""

import sys
import tempfile
from pathlib import Path

from tests.support import histories


def main(count=10_000, first=0):
    with tempfile.TemporaryDirectory() as scratch:
        counts, broken = histories.tally(Path(scratch), range(first, first + count))
    print(*broken[:5], sep="\n\n")
    for name, number in sorted(counts.items()):
        print(f"{number:8,}  {name}")
    share = counts["needless with faults"] / max(counts["sent with faults"], 1)
    print(f"Under faults, {share:.1%} of sends were needless. Broken promises: {len(broken)}.")
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
