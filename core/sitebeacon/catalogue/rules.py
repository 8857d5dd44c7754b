"""The one rule for which URLs count. Each check gives the reason for leaving a page out."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import unquote

from sitebeacon import limits, urls
from sitebeacon.content import examine, head
from sitebeacon.content.facts import Facts
from sitebeacon.key import KeyFile, reveals_key
from sitebeacon.manifest.model import FILE_NAME
from sitebeacon.pages.model import BuiltPage, Kind, Site
from sitebeacon.settings import Settings

DRAFTS = "drafts/"

ELSEWHERE = "it lies outside the site's URL"
TOO_LONG = f"its URL is over {limits.URL_LENGTH:,} characters"
EXCLUDED = "the exclude setting matches it"
OPTED_OUT = "its metadata says sitemap: false"
NOT_CANONICAL = "its canonical URL is"
SAME_URL = "the host serves another page at its URL:"
COPY = "it is a copy, byte for byte, of"
FORBIDDEN = "robots.txt disallows it"
BY_PRODUCT = "it is a by-product of the generator (to list it, add it to include)"
STRAY = "the generator did not write it in this build (to list it, add it to include)"

# A 404 page counts only at a site's or a language's root: /status/404/ may be documentation.
_AT_ROOT = r"(?:[a-z]{2}(?:[_-][a-z]{2,4})?/)?"
_ENDING = r"(?:/index\.html?|\.html?)?"
_NOT_FOUND_PAGE = re.compile(rf"{_AT_ROOT}(?:pages/)?404{_ENDING}", re.IGNORECASE)
_ERROR_FILE = re.compile(r"(?:.*/)?404\.html?|(?:40[13]|410|50[0234x])\.html?", re.IGNORECASE)
_VERIFICATION_FILE = re.compile(
    r"(?:google[0-9a-f]+|naver[0-9a-f]{16,}|pinterest-[0-9a-f]{5,}|yandex_[0-9a-f]+"
    r"|baidu[_-]verify[\w-]*)\.html"
)
# Sphinx writes indexes and copies of the source code, and literate-nav leaves its menu as a page.
_BY_PRODUCT = re.compile(
    r"(?:^|/)(?:_modules/|(?:genindex(?:-[^/]+)?|\w+-modindex|SUMMARY)(?:/index)?\.html$)"
)
# These are our own judgements. The other reasons are what a page itself asks for.
_OVERRULED_BY_INCLUDE = (examine.NO_CONTENT, examine.SEARCH_PAGE, head.REDIRECTING_SCRIPT)


def copies(digests: Mapping[str, str]) -> dict[str, str]:
    """Find each page that its folder's index repeats, as a book's does its first chapter.

    Three or more equal files are rather an application's shell, which a script fills. An equal
    file in another folder is a listing that has the same entries for now, such as a sole author's.
    """
    counts = Counter(digests.values())
    pairs: dict[str, list[str]] = {}
    for path, digest in digests.items():
        if counts[digest] == 2:
            pairs.setdefault(digest, []).append(path)
    found = {}
    for pair in pairs.values():
        index, copy = sorted(pair, key=lambda path: len(urls.identity(path)))
        if unquote(copy).rpartition("/")[0] == urls.identity(index) and not copy.endswith("/"):
            found[copy] = index
    return found


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """A test of a path against gitignore-style patterns, typed with or without escapes."""
    if not patterns:
        return lambda path: False
    import pathspec

    spec = pathspec.GitIgnoreSpec.from_lines(map(unquote, patterns))
    return lambda path: spec.match_file(unquote(path) or "index.html")


class Rules:
    def __init__(self, site: Site, settings: Settings) -> None:
        self._site, self._settings = site, settings
        self._key_file = KeyFile.of(site.url, settings)
        self.is_excluded = matcher(settings.exclude)
        self.is_included = matcher(settings.include)
        self._strips_html = settings.strip_html

    def as_served(self, page: BuiltPage) -> BuiltPage:
        return page._replace(url=urls.without_html(page.url)) if self._strips_html else page

    def is_candidate(self, page: BuiltPage) -> bool:
        """Stylesheets, images and the like are not pages, so they need no reason."""
        if page.kind is not Kind.FILE:
            return True
        path = urls.below(self._site.url, page.url)
        return bool(path and self.is_included(path)) and not self._is_own_file(page.file)

    def _is_own_file(self, file: str) -> bool:
        """Whether a file is ours, or any key file: `include: "*.txt"` must not publish a key."""
        settings = self._settings
        if file in (FILE_NAME, "robots.txt") or (self._key_file and file == self._key_file.file):
            return True
        if reveals_key(self._site.output, settings, file):
            return True
        is_sitemap = file.startswith(("sitemap", settings.sitemap_file.removesuffix(".xml")))
        return is_sitemap and file.endswith((".xml", ".xml.gz", ".txt")) and "/" not in file

    def before_reading(self, page: BuiltPage) -> str | None:
        if page.withheld:
            return page.withheld
        if page.declared.opted_out:
            return OPTED_OUT
        if (path := urls.below(self._site.url, page.url)) is None:
            return ELSEWHERE
        if len(page.url) > limits.URL_LENGTH:
            return TOO_LONG
        if self.is_excluded(path):
            return EXCLUDED
        if page.is_stray and not self.is_included(path):
            return STRAY
        # Pelican's drafts look like any other page, so with no generator to ask, go by the folder.
        if path.startswith(DRAFTS) and not (self._site.has_generator or self.is_included(path)):
            return "it is in drafts/ (to list it, add it to include)"
        if _BY_PRODUCT.search(page.file) and not self.is_included(path):
            return BY_PRODUCT
        if self._is_error_page(page):
            return "it is an error page"
        if _VERIFICATION_FILE.fullmatch(page.file):
            return head.VERIFICATION_FILE
        return None

    def after_reading(self, page: BuiltPage, facts: Facts) -> str | None:
        if facts.refusal in _OVERRULED_BY_INCLUDE:
            if self.is_included(urls.below(self._site.url, page.url) or ""):
                return None
        return facts.refusal

    def _is_error_page(self, page: BuiltPage) -> bool:
        by_name = page.body is None and _ERROR_FILE.fullmatch(page.file)
        if not (by_name or _NOT_FOUND_PAGE.fullmatch(page.file)):
            return False
        # Where pages are numbered, as a comic's are, 404 is a number like 399.
        return not (self._site.output / re.sub(r"[45]\d[\dx](?=\D*$)", "399", page.file)).exists()

    def path_of(self, page: BuiltPage, facts: Facts) -> str | None:
        """Give the path to list the page under, or None if its canonical link names another."""
        own = urls.below(self._site.url, page.url) or ""
        if facts.canonical is None:
            return own
        link = urls.with_single_slashes(facts.canonical)
        for home in filter(None, (self._site.alias, self._site.url)):
            path = urls.below_or_home(home, link)
            if path is not None and urls.identity(path) == urls.identity(own):
                return path if urls.leads_to(path, page.file) and not self._strips_html else own
        return None
