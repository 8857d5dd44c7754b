"""Functions that help an adapter to fill in a `Page`."""

import functools

from sitebeacon import urls
from sitebeacon.settings import parse_site_url

_site_url = functools.lru_cache(parse_site_url)


def page_url(site_url: str, file: str, link: str | None = None) -> str:
    """The absolute URL of `file`, a path in the folder that is published at `site_url`.

    `link` is how the generator links to the page, with or without percent-encoding. It is used
    only if a host would serve `file` there.
    """
    path = urls.path_of_file(file) if link is None else urls.path_of_page(file, link)
    return _site_url(site_url, "The site's URL") + path


def rewritten_body(body: str, *, before: str, after: str) -> str:
    """`body` as it stands once plugins have rewritten the whole page from `before` to `after`.

    What they added around it stays out. If it cannot be found again, it is returned as it was.
    """
    from sitebeacon.content.rewrites import body_after_rewrites

    return body_after_rewrites(body, before, after)
