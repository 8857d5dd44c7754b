"""These functions spell and compare URLs.

A *site URL* is normalised and ends in a slash. A *path* is what follows it in a page's URL,
percent-encoded once; the home page's is empty.
"""

import functools
import ipaddress
import re
from collections.abc import Collection, Iterator, Mapping
from typing import TypeVar
from urllib.parse import quote, unquote, urljoin, urlsplit

T = TypeVar("T")

_PATH_SAFE = "/:@!$&'()*+,;=~"
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}|%")
_PARTIAL_ESCAPE = re.compile(r"%.?$")
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_PRIVATE_SUFFIXES = (".local", ".internal", ".lan", ".home.arpa", ".test", ".invalid", ".example")
_FILE_ENDING = re.compile(r"(?:(?:^|/)index(?:\.html?)?|\.html?|/)$", re.IGNORECASE)
_HTML_ENDING = re.compile(r"\.html?$", re.IGNORECASE)
_DOUBLED_SLASH = re.compile(r"(?<=[^:/])/{2,}")
_INDEX_FILE = re.compile(r"(?<![^/])index\.html?$")

# Most links need no work, and those that match these patterns skip the slow, general route.
_PLAIN = r"(?:[\w~-][\w.~-]*/)*(?:[\w~-][\w.~-]*)?"
_PLAIN_PATH = re.compile(_PLAIN, re.ASCII)
_PLAIN_HOST = r"[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::(?:[1-9]\d{3}|[1-5]\d{4}))?"
_PLAIN_LINK = re.compile(rf"(https?://{_PLAIN_HOST}/|/|(?:\.\./)*){_PLAIN}(?:#[\w.-]+)?", re.A)
_CLEAN_PATH = re.compile(r"(?!/|https?:)(?:[\w.~/:@!$&'()*+,;=?-]|%[0-9A-F]{2})*+", re.ASCII)
_DOT_SEGMENT = re.compile(r"(?:^|/)(?:\.|%2E){1,2}(?:/|$)")
_LISTING = re.compile(
    r"(?:^|/)(?:(?:tags?|categor(?:y|ies)|archives?|authors?|series)(?:/|\.|$)"
    r"|(?:19|20)\d\d(?:/(?:\d\d?|[A-Z][a-z]{2})(?:/\d\d?)?)?$)"
)


def encode(text: str) -> str:
    """Percent-encode what a URL cannot hold, and leave what is encoded already."""
    escaped = _ESCAPE.sub(lambda found: "%25" if found[0] == "%" else found[0].upper(), text)
    return quote(escaped, safe=_PATH_SAFE + "%?", errors="replace")


def normalise(url: str) -> str:
    """Give the one spelling of an absolute http(s) URL, or raise ValueError."""
    parts = urlsplit(url.strip())
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
        raise ValueError("it must start with https:// or http:// and name a host")
    host = _ascii_host(parts.hostname)
    if parts.port not in (None, _DEFAULT_PORTS[parts.scheme]):
        host += f":{parts.port}"
    query = f"?{encode(parts.query)}" if parts.query else ""
    fragment = f"#{encode(parts.fragment)}" if parts.fragment else ""
    return f"{parts.scheme}://{host}{encode(parts.path) or '/'}{query}{fragment}"


@functools.lru_cache(maxsize=1024)
def _ascii_host(host: str) -> str:
    if ":" in host:
        return f"[{ipaddress.IPv6Address(host.partition('%')[0])}]"
    if not host.isascii():
        import idna  # The standard library's codec turns faß.de into another domain.

        host = idna.encode(host, uts46=True).decode("ascii")
    if not _HOST.fullmatch(host):
        raise ValueError("its host name is not valid")
    return host


def site_url(text: str) -> str:
    """Normalise a site's address, or raise ValueError."""
    url = normalise(text)
    if "?" in url or "#" in url or urlsplit(text.strip()).username:
        raise ValueError("it must not hold a query, a fragment or a user name")
    return _INDEX_FILE.sub("", url).rstrip("/") + "/"


def resolve(base: str, link: str) -> str | None:
    """Make a link on the page at `base` absolute. Give None unless it is a valid web link."""
    if link and (plain := _PLAIN_LINK.fullmatch(link)) and link[0] != "#":
        start = plain[1]
        if start.startswith("http"):
            return link
        if start == "/":
            return origin(base) + link
        folder = base.rsplit("/", len(start) // 3 + 1)[0]
        if folder.count("/") >= 2:
            return f"{folder}/{link[len(start) :]}"
    try:
        return normalise(urljoin(base, link.strip()))
    except ValueError:
        return None


def truncate(url: str, length: int) -> str:
    """Shorten a URL without leaving part of a percent-escape at its end."""
    return _PARTIAL_ESCAPE.sub("", url[:length])


def with_single_slashes(url: str) -> str:
    """A template that joins a base URL and a path often leaves two, which hosts read as one."""
    return _DOUBLED_SLASH.sub("/", url)


def origin(url: str) -> str:
    return url[: url.index("/", len("https://"))]


def host(url: str) -> str:
    """Give the host, with its port unless that is the default."""
    return url.split("/", 3)[2]


def is_host_root(site: str) -> bool:
    return site.count("/") == 3


def parent_of(site: str) -> str:
    """Give the URL of the folder above a site. A host's root is its own parent."""
    return site if is_host_root(site) else site.rsplit("/", 2)[0] + "/"


def without_origin(url: str) -> str:
    return url.removeprefix(origin(url))


def below(site: str, url: str) -> str | None:
    """Give the path of `url` within `site`, over http or https, or None if it lies outside."""
    if url.startswith(site):
        return url[len(site) :]
    prefix, rest = site.partition("://")[2], url.partition("://")[2]
    return rest[len(prefix) :] if rest.startswith(prefix) else None


def with_home_slash(site: str, link: str) -> str:
    """Add the last slash to a link to the home page, which people and tools often leave out."""
    return link + "/" if below(site, link + "/") == "" else link


def below_or_home(site: str, link: str) -> str | None:
    return below(site, with_home_slash(site, link))


def is_clean_path(path: str) -> bool:
    """Whether a path from an untrusted source is well formed and stays within its site."""
    if _PLAIN_PATH.fullmatch(path):
        return True
    return bool(_CLEAN_PATH.fullmatch(path)) and not _DOT_SEGMENT.search(path)


def encode_file(file: str) -> str:
    """Percent-encode a file's name, in which a % or a ? is a character like any other."""
    if _PLAIN_PATH.fullmatch(file):
        return file
    path = quote(file, safe=_PATH_SAFE, errors="surrogateescape")
    # A path that starts like an absolute URL would be refused when the manifest is read back.
    return path.replace(":", "%3A", 1) if path.startswith(("http:", "https:")) else path


def path_of_file(file: str) -> str:
    """Give the path at which hosts serve a file."""
    path = encode_file(file)
    folder, slash, name = path.rpartition("/")
    if name in ("index.html", "index.htm"):
        return folder + slash
    return path


def files_at(name: str) -> list[str]:
    """List the files that hosts may serve at a decoded path, in the order that they try them."""
    if name.endswith("/") or not name:
        return [f"{name}index.html", f"{name}index.htm"]
    return [name, f"{name}.html", f"{name}/index.html"]


def without_html(url: str) -> str:
    """Give a page's URL on a host that serves `x.html` at `x`."""
    return _INDEX_FILE.sub("", url).removesuffix(".html")


def identity(path: str) -> str:
    """Reduce `x`, `x/`, `x.html`, `x/index` and `x/index.html` to `x`, which may be one page."""
    return _FILE_ENDING.sub("", unquote(path))


def respelled(by_path: Mapping[str, T], paths: Collection[str]) -> dict[str, T]:
    """Respell each key as the one of `paths` that names the same page, such as `a/` for `a`."""
    if all(path in paths for path in by_path):
        return dict(by_path)
    ours = {identity(path): path for path in paths if path not in by_path}
    return {
        path if path in paths else ours.get(identity(path), path): value
        for path, value in by_path.items()
    }


def names_a_page(path: str) -> bool:
    """Whether a link within a site leads to a page, as opposed to a file or another site."""
    path = path.partition("#")[0].partition("?")[0]
    name = path.rpartition("/")[2]
    is_foreign = path.startswith("//") or ":" in path.partition("/")[0]
    return not is_foreign and ("." not in name or name.endswith((".html", ".htm")))


def leads_to(path: str, file: str) -> bool:
    """Whether hosts serve a file at this path. `a` may be `a.html`, but `a/` is not."""
    name = _INDEX_FILE.sub("", file)
    shortest = name.removesuffix("/") if name != file else _HTML_ENDING.sub("", file)
    return is_clean_path(path) and unquote(path, errors="surrogateescape") in (file, name, shortest)


def path_of_page(file: str, link: str) -> str:
    """Give the generator's link as a page's path, provided that hosts serve `file` there."""
    link = link.removeprefix("./").lstrip("/")
    for spell in (encode_file, encode):
        if leads_to(path := spell(link), file):
            return path
    return path_of_file(file)


def is_loopback(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return f".{name}".endswith(".localhost")


def is_private(url: str) -> bool:
    """Whether a search engine could not reach this URL."""
    name = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return not ipaddress.ip_address(name).is_global
    except ValueError:
        return "." not in name or name.endswith((".localhost", *_PRIVATE_SUFFIXES))


def folders_of(path: str) -> Iterator[str]:
    """Every folder that holds a path, from the deepest to the root."""
    end = len(path)
    while end >= 0:
        end = path.rfind("/", 0, end)
        yield path[: end + 1]


def in_site(site: str, typed: str) -> str | None:
    """Make a URL from one typed in full, or as a path below the site or the host's root."""
    link = typed.strip()
    if link.startswith(f"{host(site)}/"):
        link = f"//{link}"
    is_from_host_root = link.startswith(("//", without_origin(site)))
    return resolve(site, link if is_from_host_root else link.lstrip("/"))


def looks_like_listing(path: str) -> bool:
    """Finished HTML does not say which pages are listings, so this goes by their usual names."""
    return bool(_LISTING.search(identity(path)))
