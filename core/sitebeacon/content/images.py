"""The images of a page's own content."""

import re
from collections.abc import Iterable, Iterator

from sitebeacon import limits, urls
from sitebeacon.content.html import Element

_LAZY = ("data-src", "data-lazy-src", "data-original", "data-lazy")
_SETS = ("srcset", "data-srcset", "data-lazy-srcset")
# A candidate's URL runs to the next space, so it may hold commas.
_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,+|\s[^,]*|$)")
_DECORATIVE_CLASS = re.compile(r"emoji|(?<![a-z])(?:icon|logo|badge|avatar)s?(?![a-z])", re.I)
_DECORATIVE_URL = re.compile(
    r"//(?:[^/]+\.)?(?:shields|badgen?|badges|gravatar)\.[^/]+/|/(?:icons?|\w*emoji\w*)[/@]"
    r"|[/_-]badges?(?:/|[\w-]*\.svg|\?|$)|/favicon[^/]*$"
    r"|\.svg\?(?:branch|style)=|[?&]svg=true",
    re.IGNORECASE,
)
_ICON_SIZE = re.compile(r"(?:[12]?\d|3[0-2])(?:px)?")


def sources_of(element: Element) -> Iterator[str]:
    """Every address that an image or a player loads. With lazy loading, `src` is a placeholder."""
    attributes = dict(element.items())
    for name in (*_LAZY, "src", "data"):
        if source := attributes.get(name):
            yield source
            break
    for name in _SETS:
        if name in attributes:
            yield from _CANDIDATE.findall(attributes[name])
    if poster := attributes.get("poster"):
        yield poster


def is_emoji(image: Element) -> bool:
    return "emoji" in image.get("class", "")


def find(trees: Iterable[Element], base: str, problems: list[str]) -> list[str]:
    found: dict[str, None] = {}
    seen: set[Element] = set()
    for image in (image for tree in trees for image in tree.iter("img")):
        sizes = (image.get("width", ""), image.get("height", ""))
        if _DECORATIVE_CLASS.search(image.get("class", "")) or any(
            map(_ICON_SIZE.fullmatch, sizes)
        ):
            continue
        picture = next(image.iterancestors("picture"), None)
        alternatives = [] if picture is None or picture in seen else picture.iter("source")
        if picture is not None:
            seen.add(picture)
        for element in (image, *alternatives):
            for link in sources_of(element):
                url = sitemap_url(base, link, "an image", problems)
                if url and not _DECORATIVE_URL.search(url):
                    found[url] = None
    if len(found) > limits.IMAGES_PER_PAGE:
        problems.append(f"only the first {limits.IMAGES_PER_PAGE:,} images fit in the sitemap")
    return list(found)[: limits.IMAGES_PER_PAGE]


def sitemap_url(base: str, link: str, what: str, problems: list[str]) -> str | None:
    """An image's or a video's absolute URL, if a sitemap can hold it."""
    link = link.strip()
    if not link or link.lower().startswith(("data:", "blob:", "about:", "#")):
        return None
    url = None if link[0] == "{" else urls.resolve(base, link)  # `{` starts a placeholder.
    if url is None:
        problems.append(f"{what} is left out: {link[:80]!r} is not a web address")
    elif len(url) > limits.URL_LENGTH:
        problems.append(f"{what} is left out: its URL is over {limits.URL_LENGTH:,} characters")
    else:
        return url.partition("#")[0]
    return None
