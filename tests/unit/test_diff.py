"""Properties of the diff and of the manifest's encoding."""

import json

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sitebeacon.catalogue.model import Listed
from sitebeacon.content.facts import Content, Facts, Method, digest_of
from sitebeacon.history.baselines import Baseline
from sitebeacon.history.diff import NewBuild, compare
from sitebeacon.history.model import History
from sitebeacon.manifest import codec
from sitebeacon.manifest.model import Build, Change, Manifest, Mode
from sitebeacon.pages.model import BuiltPage, Site
from sitebeacon.report import advice
from sitebeacon.settings import Settings

SITES = st.dictionaries(st.sampled_from(["", *"abcdefgh"]), st.sampled_from("123"))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


def step(site, before=None, keep_pending=False):
    listed = {
        path: Listed(
            BuiltPage(path, path), Facts(digest_of(text.encode()), Content(text=text).fingerprint())
        )
        for path, text in site.items()
    }
    baselines = (
        [Baseline(before.pages, before.removed, before.pending if keep_pending else {})]
        if before
        else []
    )
    return compare(listed, baselines, NewBuild("0" * 16, 1000, allow_mass_removal=True))


def as_manifest(diff):
    build = Build("0" * 16, 2, 1000, "abc", Mode.BUILD, True, ("1" * 16,))
    method = Method("html", ignore_selectors=(".é",))
    return Manifest(
        site="https://example.org/",
        build=build,
        method=method,
        pages=diff.pages,
        removed=diff.removed,
        pending=diff.pending,
    )


@given(SITES, SITES)
def test_applying_the_diff_to_the_old_urls_gives_the_new_ones(old, new):
    diff = step(new, step(old))
    added, changed, removed = (
        {path for path, event in diff.events.items() if event.change is kind}
        for kind in (Change.ADDED, Change.CHANGED, Change.REMOVED)
    )
    assert (old.keys() - removed) | added == new.keys()
    assert changed == {path for path in old.keys() & new.keys() if old[path] != new[path]}
    assert diff.pending.keys() == added | changed | removed
    assert step(new, diff).pending == {}


@given(SITES, st.lists(SITES, min_size=1, max_size=5))
def test_while_nothing_is_sent_every_difference_from_the_start_stays_pending(first, later):
    diff = step(first)
    for number, site in enumerate(later):
        diff = step(site, diff, keep_pending=number > 0)
    assert diff.pending.keys() >= {p for p in first | later[-1] if first.get(p) != later[-1].get(p)}


@given(SITES, SITES)
def test_a_manifest_survives_encoding(old, new):
    manifest = as_manifest(step(new, step(old), keep_pending=True))
    assert codec.decode(codec.encode(manifest), "") == manifest


@given(st.data(), JSON)
def test_any_value_anywhere_in_a_manifest_is_refused_or_can_be_built_on(data, junk):
    manifest = as_manifest(
        step({"a": "2", "c": "1"}, step({"a": "1", "b": "1"}), keep_pending=True)
    )
    node = document = json.loads(codec.encode(manifest))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 4))):
            break
        node = node[key]
    node[key] = junk
    try:
        decoded = codec.decode(json.dumps(document).encode(), "")
    except (codec.InvalidManifest, codec.NewerFormat):
        return
    assert step({"a": "3", "b": "1"}, decoded, keep_pending=True).pages.keys() == {"a", "b"}


def test_the_manifest_of_100000_pages_stays_under_25_mb_with_every_page_pending():
    site = {
        f"documentation/a-section-of-the-site/the-name-of-a-page-{n:06}/": "1"
        for n in range(100_000)
    }
    found = step(site)
    found.pages.update({path: replace(page, inputs="0" * 12) for path, page in found.pages.items()})
    stored = codec.encode(as_manifest(found))
    assert len(stored) < 25_000_000
    assert len(codec.decode(stored, "").pending) == 100_000


def test_a_manifest_that_some_hosts_refuse_gets_a_warning_until_the_host_has_taken_it(tmp_path):
    (tmp_path / "sitebeacon.json").write_bytes(bytes(26_000_000))
    manifest = as_manifest(step({"a": "1"}))
    site = Site(manifest.site, tmp_path)
    assert "is 26 MB" in next(advice.about_size(site, Settings(), manifest, History()))
    assert not list(advice.about_size(site, Settings(), manifest, History(live=manifest)))
