"""The sitemap.xml of a version whose pages name another version as canonical.

Material's instant navigation and version switcher need a file of that name with the version's own
URLs, and they ignore its namespace. Search engines accept only the sitemap namespace, so to them
this file lists nothing.
"""

from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from sitebeacon.output import sitemap

NAMESPACE = "urn:sitebeacon:navigation"
_REMARK = " For the theme's navigation only: the canonical pages are in another version. "


def write(output: Path, page_urls: Iterable[str]) -> None:
    root = etree.Element("urlset", xmlns=NAMESPACE)
    root.addprevious(etree.Comment(_REMARK))
    for url in page_urls:
        etree.SubElement(etree.SubElement(root, "url"), "loc").text = url
    document = etree.tostring(
        root.getroottree(), encoding="UTF-8", xml_declaration=True, pretty_print=True
    )
    sitemap.write_with_gzip(output / "sitemap.xml", document)
