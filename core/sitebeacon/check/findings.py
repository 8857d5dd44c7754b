"""Everything that `check` can find, each with its remedy."""

import dataclasses
from typing import NamedTuple

from sitebeacon import urls
from sitebeacon.live.versions import CANONICAL_VERSION_GAIN

_DEPLOY = "Deploy the whole output folder, and make sure that no firewall or login covers the file."
_SITE_URL = "Set the site's URL in its config to the address that visitors use, and deploy again."
_REBUILD = "Let sitebeacon write the sitemap, and see that nothing overwrites it before the deploy."

# Each code has a flag, which is true for a fault and false for a note, and a remedy.
CODES = {
    "site-unreachable": (True, "Check the URL, and that the site is deployed and public."),
    "bot-challenge": (True, "Engines may get through, but builds cannot see what is live."),
    "wrong-base-path": (True, _SITE_URL),
    "wrong-host": (True, f"www and the bare domain are different hosts to an engine. {_SITE_URL}"),
    "soft-404": (False, "Add a 404.html, or engines will never learn that a page was removed."),
    "manifest-missing": (True, _DEPLOY),
    "manifest-unreadable": (True, "Build and deploy again, and see that nothing alters the file."),
    "sending-fails": (True, "Read the last build's log, and fix any other fault found here."),
    "urls-owed": (False, "Nothing is lost: the next build that sends will take them."),
    "removals-held": (
        False,
        "Fix the build's errors, or build once with SITEBEACON_ALLOW_MASS_REMOVAL=true.",
    ),
    "built-without-key": (True, "Set INDEXNOW_KEY where the site is built, and deploy again."),
    "key-unknown": (False, "Set INDEXNOW_KEY or pass --key to have the key file examined."),
    "key-missing": (True, f"Build with this key. {_DEPLOY}"),
    "key-mismatch": (True, "The file must hold the key and nothing else. Build with this key."),
    "key-untidy": (False, "Some engines refuse a byte order mark or CRLF. Serve the bare key."),
    "key-redirects": (True, "Engines may not follow it. Serve the file at that very URL."),
    "key-scope": (True, "Move the key file to the site's top folder, or drop key_location."),
    "robots-unreadable": (True, "Crawlers take that as a ban on the whole site. Fix the host."),
    "robots-disallows": (
        True,
        "Allow those pages in robots.txt, or exclude them from the sitemap.",
    ),
    "robots-no-sitemap": (False, "Add a Sitemap: line there, or give the URL to each engine."),
    "robots-sitemap-unusable": (True, "Engines need a full, public URL there. Correct the line."),
    "sitemap-missing": (True, _DEPLOY),
    "sitemap-unreadable": (True, _REBUILD),
    "sitemap-form": (True, _REBUILD),
    "sitemap-limit": (True, _REBUILD),
    "sitemap-foreign": (False, _REBUILD),
    "no-canonical-version": (
        False,
        "Set mike's canonical_version, with symlink or copy as its alias_type: "
        f"{CANONICAL_VERSION_GAIN}.",
    ),
    "hreflang-code": (True, "Use a two-letter language code, as in en, pt-BR or zh-Hant."),
    "hreflang-return": (
        True,
        "Engines ignore a one-way pair. List every version on every version.",
    ),
    "page-missing": (True, "Deploy the whole build, and check how the host maps URLs to files."),
    "page-redirects": (
        True,
        "A rule on the host leads elsewhere. Remove the rule, or exclude the page.",
    ),
    "removed-still-served": (
        True,
        "Make the deploy delete what the build no longer has, as rsync --delete does.",
    ),
    "url-broken": (True, "Redirect it with the redirects setting, or name it in retired."),
    "redirect-broken": (True, "Point the redirect at a page that exists, or remove it."),
    "redirect-ignored": (
        True,
        "Check that the host reads _redirects, and that stubs are deployed.",
    ),
    "page-noindex": (True, "Remove the noindex, or exclude the page from the sitemap."),
    "page-canonical": (True, "Correct the page's canonical link, or exclude the page."),
}


class Finding(NamedTuple):
    code: str
    is_fault: bool
    message: str
    remedy: str


@dataclasses.dataclass
class Findings:
    """Findings of one kind and cause are gathered into one line, however many URLs they concern."""

    _messages: dict[tuple[str, str], list[str]] = dataclasses.field(default_factory=dict)

    def add(self, code: str, message: str, remedy: str | None = None) -> None:
        """`remedy` replaces the code's usual one, where the cause is known."""
        self._messages.setdefault((code, remedy or CODES[code][1]), []).append(message)

    def all(self) -> list[Finding]:
        found = []
        for (code, remedy), messages in self._messages.items():
            more = f" (and {len(messages) - 3:,} more)" if len(messages) > 3 else ""
            found.append(Finding(code, CODES[code][0], "; ".join(messages[:3]) + more, remedy))
        return sorted(found, key=lambda finding: not finding.is_fault)

    def misplaced(self, site: str, elsewhere: str, message: str) -> None:
        """Report a URL outside `site`, as a wrong host or as a wrong path on the right host."""
        if urls.below(site, elsewhere) is not None and not elsewhere.startswith(site):
            scheme = elsewhere.partition(":")[0]
            self.add("wrong-host", message, f"The site is served over {scheme}. {_SITE_URL}")
            return
        is_same_origin = elsewhere.split("/", 3)[:3] == site.split("/", 3)[:3]
        self.add("wrong-base-path" if is_same_origin else "wrong-host", message)
