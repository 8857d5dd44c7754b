"""Each kind of setting has a parser here. The message of a ValueError gives the remedy."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from sitebeacon import limits, urls
from sitebeacon._support import values

KEY = re.compile(r"[A-Za-z0-9-]{8,128}")
ENGINES = {
    "indexnow": "https://api.indexnow.org/indexnow",
    "bing": "https://www.bing.com/indexnow",
    "yandex": "https://yandex.com/indexnow",
    "naver": "https://searchadvisor.naver.com/indexnow",
    "seznam": "https://search.seznam.cz/indexnow",
    "yep": "https://indexnow.yep.com/indexnow",
    "amazonbot": "https://indexnow.amazonbot.amazon/indexnow",
}


def suggestion(word: str, known: list[str]) -> str:
    import difflib

    close = difflib.get_close_matches(word.lower().replace(" ", "_"), known, n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def is_url(value: str) -> bool:
    return "://" in value


def text(value: object) -> str:
    if not isinstance(value, str | Path):
        raise ValueError("expected text; put the value in quotes")
    return str(value).strip()


def key(value: object) -> str:
    if not isinstance(value, str):
        # Turning it back into text would be wrong: YAML reads 01234567 as octal.
        raise ValueError(
            "it was read as a number or a date, not as text. Put it in quotes, or drop the "
            "setting (and any !ENV) and set INDEXNOW_KEY in the environment"
        )
    cleaned = value.strip().strip("\ufeff\u200b").strip()
    if not KEY.fullmatch(cleaned):
        raise ValueError(
            "a key is 8 to 128 letters, digits and hyphens. `sitebeacon key` prints a new one"
        )
    return cleaned


def key_location(value: object) -> str:
    location = text(value).replace("\\", "/")
    if is_url(location):
        urls.normalise(location)
    elif ".." in location.split("/") or ":" in location or not location.strip("."):
        raise ValueError("expected a path inside the site, or the key file's full URL")
    return location


def choice(*options: str) -> Callable[[object], str]:
    def parse(value: object) -> str:
        word = str(value).strip().lower().replace("_", "-")
        if word not in options:
            hint = suggestion(word, list(options))
            raise ValueError(f"expected one of {', '.join(options)}.{hint}")
        return word

    return parse


def yes_no_or_auto(value: object) -> bool | None:
    return None if str(value).strip().lower() == "auto" else values.yes_no(value)


def endpoint(value: object) -> str:
    name = text(value)
    if is_url(name):
        return urls.normalise(name)
    if name.lower() not in ENGINES:
        hint = suggestion(name, list(ENGINES))
        raise ValueError(f"expected a URL or one of {', '.join(ENGINES)}.{hint}")
    return ENGINES[name.lower()]


def previous(value: object) -> str | Path:
    source, words = text(value), ["auto", "live", "local"]
    if is_url(source):
        return urls.normalise(source)
    if source.lower() in words:
        return source.lower()
    if source.isalpha():
        hint = suggestion(source, words)
        raise ValueError(f"expected auto, live, local, a URL or a path such as ./{source}.{hint}")
    return path(source)


def path(value: object) -> Path:
    return Path(os.path.expanduser(text(value)))


def seconds(value: object) -> float:
    try:
        return values.duration(value)
    except ValueError:
        raise ValueError("expected seconds, such as 30, or a duration such as 15m") from None


def _items(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else text(value).splitlines()
    return tuple(filter(None, map(text, items)))


def patterns(value: object) -> tuple[str, ...]:
    import pathspec

    found = _items(value)
    for pattern in found:
        try:
            if is_url(pattern) or pattern.count("[") > pattern.count("]") + pattern.count("\\["):
                raise ValueError(pattern)
            pathspec.GitIgnoreSpec.from_lines([pattern])
        except (ValueError, re.error):
            raise ValueError(
                f"{pattern!r} is not a gitignore-style pattern of a path, such as drafts/ or *.pdf"
            ) from None
    return found


def selector(value: object) -> str:
    from sitebeacon.content.html import compile_selector

    compile_selector(css := text(value))
    return css


def selectors(value: object) -> tuple[str, ...]:
    return tuple(map(selector, _items(value)))


def sitemap_file(value: object) -> str:
    name = text(value)
    if not re.fullmatch(r"[\w-][\w.-]*\.xml", name, re.ASCII) or name == "sitemap-news.xml":
        raise ValueError("expected a plain file name that ends in .xml, such as sitemap-all.xml")
    return name


def redirects(value: object) -> tuple[tuple[str, str], ...]:
    if isinstance(value, Mapping):
        pairs = list(value.items())
    elif isinstance(value, list | tuple) and all("=" in str(item) for item in value):
        pairs = [text(item).partition("=")[::2] for item in value]
    else:
        raise ValueError('expected a mapping of old paths to new ones, such as {"old/": "new/"}')
    return tuple(_redirect(old, new) for old, new in pairs)


def _redirect(old: object, new: object) -> tuple[str, str]:
    if isinstance(new, list) and str(old).isidentifier():
        raise ValueError(f"{old!r} is among its entries. Move that setting above 'redirects'")
    if not (isinstance(old, str) and isinstance(new, str)):
        raise ValueError(f"the entry for {old!r} needs two paths. Put each in quotes")
    if re.search(r"[?#\\\0]|%00|/\*$|(?:^|/)\.\.(?:/|$)|\.(?:md|rst)$", old):
        raise ValueError(
            f"{old!r} is not the URL path of one page within the site, such as guide/old/"
        )
    target = urls.resolve("https://example.org/", new)
    if target is None or len(target) > limits.URL_LENGTH or not new.isprintable():
        raise ValueError(f"{new!r} is neither a path in the site nor an http or https URL")
    if not is_url(new) and ".." in new.split("/"):
        raise ValueError(f"{new!r} leads outside the site. Give its full URL")
    return old.strip(), new.strip()
