"""Every listed URL answers 200 on each kind of host, with no setting."""

import pytest

from tests.support.host_tools import request
from tests.support.hosts import act_as


def not_served(site):
    return {path for path in site.sitemap() if request(site.url + path)[0] != 200}


def by_page(dates):
    return {path.lower().removesuffix(".html").rstrip("/"): date for path, date in dates.items()}


@pytest.mark.parametrize("host", ["cloudflare", "netlify", "vercel-slash"])
def test_a_site_from_1_1_takes_the_hosts_spelling_and_loses_nothing(site, unpack, host):
    act_as(site.host, host)
    site.put("DataModel").put("v1.0")
    with unpack("1.1").installed_in(site):
        site.establish()
    dates = site.lastmods
    sent = site.put("buoys", body="New words.").publish(SITEBEACON_ON_BROKEN_URL="fail")
    assert not_served(site) == set()
    edited = {p for p in site.sitemap() if p.startswith("buoys")}
    assert sent - {""} == (site.sitemap().keys() - dates.keys() | edited) - {""}
    after = by_page(site.lastmods)
    redated = {name for name, date in by_page(dates).items() if after.get(name, date) != date}
    assert redated - {"", "category/misc"} == {"buoys"}
    assert len(after) == len(dates)
    assert (site.report["warnings"], site.report["counts"]["removed"]) == ([], 0)
    site.next_day()
    assert site.publish() == set()
