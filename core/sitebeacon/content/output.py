"""What a program printed into a page while the site was built, which may differ on every run."""

import re
from itertools import islice

from sitebeacon.content.html import Element

# A literal in each of these is quick to look for.
_OBJECT_ADDRESS = re.compile(
    r"0x(?:(?<= at 0x)(?:[0-9a-fA-F]{9,16}|[0-9a-fA-F]{6,8}(?=>))"
    r"|(?<=[\w:] 0x)[0-9a-fA-F]{9,16}(?=>))"
)
_TEMPORARY_NAMES = {
    "Rtmp": re.compile(r"Rtmp[A-Za-z0-9]{6}(?:[/\\]+[\w-]{0,40}?[0-9a-f]{6,}+\b)?"),
    "ipykernel_": re.compile(r"ipykernel_\d+(?:[/\\]\d+\.py)?"),
    "/tmp": re.compile(r"/tmp(?:(?<=\btmp/tmp)|(?<=/T/tmp))(?:\w{8}|\.\w{10})\b"),
    "@": re.compile(r"[.$][A-Z]\w{0,80}+@[0-9a-f]{6,8}(?![\w.])"),  # Java prints objects so.
    "/var/folders/": re.compile(r"/var/folders/\w\w/\w{20,}"),
}
_CLOCK_TIME = re.compile(
    r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?P<microseconds>\.\d{3}(?!000)\d{3,})?"
)
_OUTPUT_CLASS = re.compile(r"output|script-out", re.IGNORECASE)
_WRAPPERS = 3
_LONGEST_CLASS = 200
# A number within a name, or a version of three parts, is no timing or random value.
_VALUE = re.compile(r"(?<![\w.])-?(?!\d+\.\d+\.\d)\d[\w.:+-]*|\s+")


def without_addresses(text: str) -> str:
    return _OBJECT_ADDRESS.sub("0x", text) if "0" in text else text


def without_traces(lines: list[str]) -> str:
    """Join lines of code, less the addresses, temporary names and times that only a run gives."""
    lines = [_without_clock_times(line) if line.count(":") > 1 else line for line in lines]
    text = "\n".join(lines).lstrip("\n").rstrip()
    for literal, pattern in _TEMPORARY_NAMES.items():
        if literal in text:
            text = pattern.sub(literal, text)
    return without_addresses(text)


def _without_clock_times(line: str) -> str:
    """Only a program gives a time to the microsecond, or on a line that is marked as its output."""
    is_output = line.startswith(("#>", "## ["))
    return _CLOCK_TIME.sub(lambda at: "" if is_output or at["microseconds"] else at[0], line)


def printed_lines(pre: Element, text: str) -> list[str]:
    """The lines of a block's text that its markup or their prefix marks as output."""
    lines = text.split("\n")
    boxes = (*pre[:1], pre, *islice(pre.iterancestors(), _WRAPPERS))
    names = " ".join(box.get("class", "")[:_LONGEST_CLASS] for box in boxes)
    if _OUTPUT_CLASS.search(names) or all(line.startswith("##") for line in lines):
        return lines
    return [line for line in lines if line.startswith("#>")]


def without_values(text: str, printed: set[str]) -> str:
    """Take the numbers out of the printed lines, with the spaces that align them."""
    return "\n".join(_VALUE.sub("", line) if line in printed else line for line in text.split("\n"))
