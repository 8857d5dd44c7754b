"""This finds the pages that translate one another, so that every link has its return link."""

from collections.abc import Callable, Mapping, Sequence

from sitebeacon import limits, urls
from sitebeacon._support import values
from sitebeacon.catalogue.model import Listed
from sitebeacon.pages.model import Translation

Alternates = dict[str, str]
"""The keys are language codes, and the values are URLs."""
Links = Sequence[Sequence[str]]
"""Each link is a language code and a URL, as a page or a generator's sitemap gives them."""
Complain = Callable[[str, str], None]
"""This is given a page's path and its problem."""

DEFAULT = "x-default"


def alternates(
    site: str, listed: Mapping[str, Listed], sitemap_links: Mapping[str, Links], complain: Complain
) -> dict[str, Alternates]:
    """Give the alternates of each page that has any. A page's own links outrank a sitemap's."""
    claims = _from_generator(site, listed, complain)
    spelling: dict[str, str] = {}
    for path, each in listed.items():
        for links in (each.facts.alternates, each.page.alternates, sitemap_links.get(path)):
            if links and path not in claims:
                spelling = spelling or _by_identity(listed)
                if claim := _from_links(site, path, links, each.facts.language, spelling, complain):
                    claims[path] = claim

    # A page that names no others returns the links of those that name it, if they all agree.
    offers: dict[str, list[Alternates]] = {}
    for claim in claims.values():
        for url in claim.values():
            if (target := urls.below(site, url)) in listed and target not in claims:
                offers.setdefault(str(target), []).append(claim)
    claims |= {path: each[0] for path, each in offers.items() if each.count(each[0]) == len(each)}

    def returns(url: str, path: str) -> bool:
        target = urls.below(site, url)
        if target is None or claims.get(target) is claims[path]:
            return True
        return site + path in claims.get(target, {}).values()

    found = {}
    for path, claim in claims.items():
        mutual = {code: url for code, url in claim.items() if returns(url, path)}
        if len({url for code, url in mutual.items() if code != DEFAULT}) > 1:
            # With no stated default, the version nearest the root is taken for the original.
            mutual.setdefault(DEFAULT, min(mutual.values(), key=lambda url: (len(url), url)))
            found[path] = dict(sorted(mutual.items(), key=lambda link: (link[0] == DEFAULT, link)))
    return found


def _by_identity(listed: Mapping[str, Listed]) -> dict[str, str]:
    """A link names a page by its file, whose capitals the host may not keep."""
    by_file = {urls.identity(urls.encode_file(each.page.file)): p for p, each in listed.items()}
    return by_file | {urls.identity(path): path for path in listed}


def _from_generator(
    site: str, listed: Mapping[str, Listed], complain: Complain
) -> dict[str, Alternates]:
    groups: dict[str, dict[str, Translation]] = {}
    for path, (page, _) in listed.items():
        if page.translation:
            groups.setdefault(page.translation.group, {})[path] = page.translation
    claims: dict[str, Alternates] = {}
    for versions in groups.values():
        claim: Alternates = {}
        members = []
        for path in sorted(versions, key=len):
            code = _code(versions[path].language, path, complain) if len(versions) > 1 else None
            if code and code not in claim:
                claim[code] = site + path
                members.append(path)
                if versions[path].is_default:
                    claim.setdefault(DEFAULT, site + path)
        if len(members) > 1:
            claims |= dict.fromkeys(members, claim)
    return claims


def _from_links(
    site: str,
    path: str,
    links: Links,
    own_language: str | None,
    spelling: Mapping[str, str],
    complain: Complain,
) -> Alternates | None:
    if len(links) > limits.ALTERNATES_PER_PAGE:  # Each page that it names would repeat them all.
        complain(path, f"its alternates are left out: it has over {limits.ALTERNATES_PER_PAGE}")
        return None
    claim: Alternates = {}
    for language, link in links:
        url = (urls.resolve(site, link) or "").partition("#")[0]
        if not (link and url):
            continue
        if (target := urls.below_or_home(site, url)) is not None:
            if (known := spelling.get(urls.identity(target))) is None:
                continue  # That page is left out, or is not there.
            url = site + known
        if len(url) > limits.URL_LENGTH:
            complain(path, f"its {language!r} alternate is left out: the URL is too long")
        elif code := _code(language, path, complain):
            claim.setdefault(code, url)
    if site + path in claim.values():
        return claim
    # Some themes list only the other versions; others link every page to each language's home.
    own = _code(own_language, path, complain) if claim and own_language else None
    is_mutual_within_site = all(urls.below(site, url) for url in claim.values())
    return (
        claim | {own: site + path} if own and own not in claim and is_mutual_within_site else None
    )


def _code(language: str, path: str, complain: Complain) -> str | None:
    try:
        return values.language(language)
    except ValueError as error:
        complain(path, f"the language {language!r} is left out: {error}")
        return None
