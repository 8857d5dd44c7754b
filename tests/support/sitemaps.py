"""Sitemaps as other tools write them."""


def sitemap(folder, *entries, tag="urlset", child="url"):
    """Each entry is a path, and then any XML of its own after a space."""
    rows = "".join(
        f"<{child}><loc>{folder.url}{path}</loc>{rest}</{child}>"
        for path, _, rest in (entry.partition(" ") for entry in entries)
    )
    return f'<{tag} xmlns:x="http://www.w3.org/1999/xhtml">{rows}</{tag}>'.encode()


def index(folder, *parts):
    return sitemap(folder, *parts, tag="sitemapindex", child="sitemap")
