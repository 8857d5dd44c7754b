"""A change of release or of adapter sends the edit that comes with it, and keeps every date."""

import pytest

from tests.support.releases import as_if_by_another_algorithm, fetched_pages


def establish(site):
    site.put("buoys", body="All about buoys.\n\nA last paragraph.").establish()


def assert_only_the_edit_is_sent(site):
    """The edit leaves a body that the live page contains whole. The theme changes with it."""
    dates = site.lastmods
    site.put("buoys").put("currents").footer = "Made by the harbour office"
    site.host.requests.clear()
    assert site.publish() == site.paths("buoys", "currents") | site.listings
    redated = {path for path in dates if site.lastmods[path] != dates[path]}
    assert redated == site.paths("buoys") | site.listings


def test_an_upgrade(site, release):
    uses_plugin = site.uses_plugin
    with release.installed_in(site):
        site.uses_plugin &= release.has_plugin(site.name)
        establish(site)
    site.uses_plugin = uses_plugin
    assert_only_the_edit_is_sent(site)
    site.host.requests.clear()
    assert site.publish() == fetched_pages(site) == set()


def test_an_upgrade_in_which_no_fingerprint_agrees(site):
    establish(site)
    as_if_by_another_algorithm(site)
    assert_only_the_edit_is_sent(site)


@pytest.mark.parametrize("to_plugin", [True, False], ids=["to the plugin", "to the command"])
def test_a_move_between_a_plugin_and_the_command(plugin_site, to_plugin):
    plugin_site.uses_plugin = not to_plugin
    establish(plugin_site)
    plugin_site.uses_plugin = to_plugin
    assert_only_the_edit_is_sent(plugin_site)
