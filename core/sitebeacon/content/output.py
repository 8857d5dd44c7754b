"""What programs wrote into a page while the site was built, which may differ on every run."""

import re

from sitebeacon.content.facts import Content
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
_OUTPUT_CLASS = re.compile(r"output|-out\b", re.IGNORECASE)
_SHORTEST_HASH = 12
_UUID_START = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-"
# Digits alone are rather an author's number, such as an ISBN.
_HASH = re.compile(rf"(?:{_UUID_START}|(?<![0-9])(?=[0-9]*+[a-f]))[0-9a-f]{{{_SHORTEST_HASH},}}")
_HEX_AS_ZEROS = bytes.maketrans(b"123456789abcdef", b"0" * 15)
_DIGIT = re.compile(r"\d")
_VERSION = re.compile(r"\d\.\d+\.\d")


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
    names = " ".join(box.get("class", "") for box in (*pre[:1], pre, *pre.iterancestors()))
    if _OUTPUT_CLASS.search(names) or all(line.startswith("##") for line in lines):
        return lines
    return [line for line in lines if line.startswith("#>")]


def split_off(content: Content, printed: list[str]) -> tuple[Content, str]:
    """Take the numbers out of the printed lines, and any hash, as of a commit or an image."""
    generated = list(printed)
    if marked := set(printed):
        lines = (_steady(line) if line in marked else line for line in content.text.split("\n"))
        content = content._replace(text="\n".join(lines))
    for name in ("text", "links", "media"):
        if _has_hash(part := getattr(content, name)):
            generated += _HASH.findall(part)
            content = content._replace(**{name: _HASH.sub("", part)})
    return content, "\n".join(generated)


def _steady(line: str) -> str:
    """A version is no timing or random number."""
    return " ".join(w for w in line.split() if not _DIGIT.search(w) or _VERSION.search(w))


def _has_hash(text: str) -> bool:
    """This is many times quicker than a search for the pattern."""
    return b"0" * _SHORTEST_HASH in text.encode(errors="replace").translate(_HEX_AS_ZEROS)
