"""A versions.json that mike did not write leads no command away from the site."""

import json

import pytest

from tests.support.projects import Folder

BY_HAND = json.dumps([{"version": "old", "title": "Old", "aliases": []}])


@pytest.mark.parametrize(
    "text",
    [BY_HAND, '[{"version": 1, "aliases": null}]', "[" * 9999],
    ids=["by hand", "another form", "not JSON"],
)
def test_submit_stays_with_the_site_at_the_root(make, text):
    site, old = make(Folder).pages("index"), make(Folder, "old").pages("index")
    old.url = f"{site.url}old/"
    old.build(SITEBEACON_SUBMIT="never")
    site.write("site/old/sitebeacon.json", old.read("site/sitebeacon.json").encode())
    site.write("site/versions.json", text)
    site.publish(SITEBEACON_SUBMIT="after-deploy")
    site.cli("submit", site.url)
    assert site.sent() == {""}
