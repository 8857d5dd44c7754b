"""The videos of a page: from its metadata, its JSON-LD, its `video` elements and its embeds."""

import contextlib
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping

from sitebeacon._support import values
from sitebeacon.content import head, html, images
from sitebeacon.content.html import Element
from sitebeacon.pages.declared import VideoFields

_YOUTUBE = re.compile(
    r"//(?:(?:www\.|m\.)?youtube(?:-nocookie)?\.com/(?:embed/|shorts/|watch\?(?:\S{0,200}&)?v=)"
    r"|youtu\.be/)(?!videoseries|live_stream)([\w-]+)",
    re.ASCII,
)
_VIMEO = re.compile(
    r"//(?:player\.vimeo\.com/video|(?:www\.)?vimeo\.com)/(\d+)(?:(?:/|\?h=)(\w+))?"
)
_VIDEO_FILE = re.compile(r"\.(?:mp4|m4v|webm|og[gv]|mov|mkv|avi|mpe?g|m3u8)(?:[?#]|$)", re.I)
_LONGEST_SECONDS = 28_800
_LONGEST_DESCRIPTION = 2048

# Each of the sitemap's fields is listed with the names that people and schema.org give it.
_SPELLINGS = {
    "thumbnail_loc": ("thumbnail", "thumbnailurl", "poster"),
    "title": ("name",),
    "description": (),
    "content_loc": ("contenturl",),
    "player_loc": ("playerurl", "player", "embedurl"),
    "duration": (),
    "rating": ("aggregaterating",),
    "publication_date": ("date", "published", "uploaddate", "datepublished"),
    "family_friendly": ("isfamilyfriendly",),
    "url": ("src",),
}
_FIELD_OF = {
    spelling.replace("_", ""): field
    for field, others in _SPELLINGS.items()
    for spelling in (field, *others)
}


def _duration(text: str) -> str:
    seconds = round(values.duration(text))
    if not 1 <= seconds <= _LONGEST_SECONDS:
        raise ValueError("expected from 1 second to 8 hours")
    return str(seconds)


_OPTIONAL: dict[str, Callable[[str], str]] = {
    "duration": _duration,
    "rating": lambda text: f"{abs(values.number(text, 0, 5)):.1f}",
    "publication_date": lambda text: values.w3c(values.moment(text)),
    "family_friendly": lambda text: "yes" if values.yes_no(text) else "no",
}


def described_in(source: bytes) -> list[VideoFields]:
    with contextlib.suppress(RecursionError):
        return list(_video_objects(list(head.json_ld(source)))) if b"VideoObject" in source else []
    return []


def _video_objects(node: object) -> Iterator[VideoFields]:
    if isinstance(node, dict) and "VideoObject" in str(node.get("@type")):
        # Its `url` is the page's.
        yield {name: _plain(value) for name, value in node.items() if name != "url"}
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _video_objects(child)


def _plain(value: object) -> str:
    if isinstance(value, list):
        return _plain(value[0]) if value else ""
    if isinstance(value, dict) and "ratingValue" in value:
        with contextlib.suppress(ValueError, TypeError, ArithmeticError):
            return str(5 * float(value["ratingValue"]) / float(value.get("bestRating", 5)))
    if isinstance(value, dict):
        return _plain(value.get("url") or value.get("@value"))
    return "" if value is None else str(value)


def embedded_in(content: Element) -> Iterator[VideoFields]:
    captions: dict[Element, str] = {}  # One figure may hold many videos.
    for player in content.iter("video", "iframe"):
        link = player.get("data-src") or player.get("src") or ""
        if player.tag == "video":
            sources = (
                link for source in player.iter("source") for link in images.sources_of(source)
            )
            fields = {"content_loc": link or next(sources, ""), "poster": player.get("poster", "")}
        elif _YOUTUBE.search(link) or _VIMEO.search(link):
            fields = {"player_loc": link}
        else:
            continue
        title = player.get("title") or player.get("aria-label") or ""
        # The embed code that these hosts offer comes with a stock title.
        if title.lower() not in ("youtube video player", "vimeo-player"):
            fields["title"] = title
        if (figure := next(player.iterancestors("figure"), None)) is not None:
            if figure not in captions:
                captions[figure] = _caption_of(figure)
            fields["description"] = captions[figure]
        yield fields


def _caption_of(figure: Element) -> str:
    caption = next(figure.iter("figcaption"), None)
    return "" if caption is None else html.text_of(caption)[:_LONGEST_DESCRIPTION]


def complete(
    mentions: Iterable[VideoFields], defaults: VideoFields, base: str, problems: list[str]
) -> list[VideoFields]:
    """Merge the mentions of a page's videos into sitemap entries. Earlier mentions win."""
    videos: list[VideoFields] = []
    numbers: dict[str, int] = {}
    # A description with no address of its own is of the next video that has one.
    waiting: deque[int] = deque()
    for mention in mentions:
        fields = _standard(mention, base, problems)
        identities = _identities(fields)
        if known := [numbers[identity] for identity in identities if identity in numbers]:
            number = min(known)
        elif identities and waiting:
            number = waiting.popleft()
        else:
            number = len(videos)
            videos.append({})
            waiting.extend([] if identities else [number])
        videos[number] = fields | videos[number]
        for identity in _identities(videos[number]):
            numbers.setdefault(identity, number)
    checked = (_checked(defaults | video, problems) for video in videos)
    return [video for video in checked if video]


def _standard(mention: Mapping[str, str], base: str, problems: list[str]) -> VideoFields:
    fields = {
        field: " ".join(text.split())
        for name, text in mention.items()
        if (field := _FIELD_OF.get(re.sub(r"[_-]", "", name.lower()))) and text.strip()
    }
    if link := fields.pop("url", None):
        if youtube := _YOUTUBE.search(link):
            link = f"https://www.youtube.com/embed/{youtube[1]}"
        elif vimeo := _VIMEO.search(link):
            link = (
                f"https://player.vimeo.com/video/{vimeo[1]}{f'?h={vimeo[2]}' if vimeo[2] else ''}"
            )
        fields.setdefault("content_loc" if _VIDEO_FILE.search(link) else "player_loc", link)
    for field in ("thumbnail_loc", "content_loc", "player_loc"):
        url = images.sitemap_url(base, fields.pop(field, ""), f"a video's {field}", problems)
        if url and url not in (base, base.removesuffix("index.html")):
            fields[field] = url
    return fields


def _identities(video: VideoFields) -> set[str]:
    """A hosted video is known by its id, and a file by its address without the format."""
    links = (video[field] for field in ("content_loc", "player_loc") if field in video)
    return {
        hosted[1]
        if (hosted := _YOUTUBE.search(link) or _VIMEO.search(link))
        else _VIDEO_FILE.sub(" ", link)
        for link in links
    }


def _checked(video: VideoFields, problems: list[str]) -> VideoFields | None:
    if youtube := _YOUTUBE.search(video.get("player_loc", "")):
        video.setdefault("thumbnail_loc", f"https://i.ytimg.com/vi/{youtube[1]}/hqdefault.jpg")
    address = video.get("content_loc") or video.get("player_loc")
    name = f"the video {address or video.get('title', '')}"
    required = {
        "url": address,
        "thumbnail": video.get("thumbnail_loc"),
        "title": video.get("title"),
        "description": video.get("description"),
    }
    if missing := [field for field, value in required.items() if not value]:
        problems.append(
            f"{name} is left out: it has no {' or '.join(missing)}. "
            f"Give one as video_{missing[0]} in the page's metadata, or in JSON-LD"
        )
        return None
    for field, parse in _OPTIONAL.items():
        if (text := video.pop(field, None)) is not None:
            try:
                video[field] = parse(text)
            except ValueError as error:
                problems.append(f"the {field} {text!r} of {name} is left out: {error}")
    video |= {
        "title": video["title"][:100],
        "description": video["description"][:_LONGEST_DESCRIPTION],
    }
    return {field: video[field] for field in _SPELLINGS if field in video}
