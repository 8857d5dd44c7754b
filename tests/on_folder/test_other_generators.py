"""Turning sitebeacon on for a live Zensical or Hugo site, with real builds."""

import shutil
import subprocess

import pytest

from tests.support.generators import Hugo, Zensical
from tests.support.projects import MkDocs


def commit(project, day, *paths):
    project.git("add", *paths)
    project.git("commit", "-qm", "Write", GIT_AUTHOR_DATE=f"{day}T00:00:00Z")


def days(project):
    return {path: lastmod and lastmod[:10] for path, lastmod in project.lastmods.items()}


def test_a_live_zensical_site_is_adopted_with_no_argument(make):
    site = make(Zensical, base="docs/")
    site.write(
        "zensical.toml",
        f"""
        [project]
        site_name = "Docs"
        site_url = "{site.url}"
        theme.font = false
        plugins.blog = {{}}
        plugins.sitebeacon = {{ exclude = ["internal/"], state_dir = "state" }}
        """,
    )
    site.state_dir = site.root / "state"
    site.pages("index", "buoys", "depths", "blog/index")
    site.write("docs/raw.html", "<html><title>Raw</title><p>Copied as it stands.</p></html>")
    site.write("docs/blog/posts/1.md", "---\ndate: 2024-05-06\n---\n# Spring tides\n\nHigh.\n")
    site.git("init", "-q")
    commit(site, "2020-01-01", "docs/index.md", "docs/raw.html", "docs/blog")
    commit(site, "2021-01-01", "docs")
    site.generate()
    site.deploy()

    site.pages("internal")
    site.write("docs/blog/posts/2.md", "---\ndate: 2024-06-07\nsitemap: false\n---\n# Hidden\n")
    assert site.establish() == {"raw.html"}  # Zensical's own sitemap never had it.
    adopted = {
        "": "2020-01-01",
        "raw.html": "2020-01-01",
        "buoys/": "2021-01-01",
        "depths/": "2021-01-01",
        "blog/": "2024-05-06",
        "blog/2024/05/06/spring-tides/": "2024-05-06",
        "blog/archive/2024/": None,
    }
    assert days(site) == adopted

    changes = site.edit() | site.add() | site.remove()
    assert site.publish("--on-broken-url", "ignore") == changes
    assert site.report["warnings"] == []
    del adopted["depths/"]
    assert days(site) == adopted | {"buoys/": "2026-12-26", "currents/": "2026-12-26"}
    assert "sitemap: false" in site.cli("status", "site").stdout


def test_moving_from_material_to_zensical_sends_the_edit_alone(make):
    site = make(MkDocs).configure("search", theme="material", settings={"exclude": ["internal/"]})
    site.pages("index", "anchors", "buoys", "charts", "internal")
    site.append("docs/anchors.md", "\n## Kinds\n\n- [Buoys](buoys.md)\n\n```sh\nls -l\n```\n")
    site.write("docs/hidden.md", "---\nsitemap: false\n---\n# Hidden\n")
    site.write("docs/raw.html", "<html><title>Raw</title><p>Copied as it stands.</p></html>")
    site.establish()
    lastmods = site.lastmods

    site.replace("docs/buoys.md", "All about", "Little about")
    site.run("zensical", "build", "--clean")
    site.command = ("sitebeacon", "build")
    assert site.publish() == {"buoys/"}
    assert site.report["warnings"] == []
    assert site.lastmods == lastmods | {"buoys/": "2026-12-26T12:00:00+00:00"}


def test_check_says_that_zensical_dropped_the_manifest(make):
    site = make(Zensical)
    site.prepare("{font: false}")
    site.append("mkdocs.yml", "plugins: [sitebeacon]\n")
    site.generate()
    site.deploy()
    findings = site.cli("check", site.url, "--sample", 0, "--json", status=1).json["findings"]
    (missing,) = (finding for finding in findings if finding["code"] == "manifest-missing")
    assert "Zensical" in missing["message"]
    assert "zensical build && sitebeacon build" in missing["remedy"]


@pytest.fixture
def opt_out(require):
    """The front matter that keeps a page out of Hugo's sitemap. Debian's Hugo has an older way."""
    require(shutil.which("hugo"), "Hugo")
    version = subprocess.run(["hugo", "version"], capture_output=True, check=True).stdout
    is_recent = int(version.split(b".")[1]) >= 125
    return "sitemap: {disable: true}\n" if is_recent else "_build: {list: never}\n"


def test_a_live_hugo_site_keeps_its_dates_opt_outs_and_languages(make, opt_out):
    site = make(Hugo)
    site.prepare()
    for month, name in enumerate(("anchors", "buoys", "buoys.de", "charts", "depths"), 1):
        site.post(name, f"2024-0{month}-01")
    site.post("thanks", "2023-01-01", opt_out)
    site.generate()
    site.deploy()

    # Hugo never lists a listing's later pages, so they are new to the sitemap.
    assert all(path.startswith("posts/page/") for path in site.establish())
    adopted = days(site)
    assert adopted["posts/anchors/"] == "2024-01-01"
    assert adopted["posts/"] == "2024-05-01"
    assert adopted["posts/page/2/"] is None
    assert "generator's sitemap omits it" in site.left_out["posts/thanks/"]
    languages = {"en": "posts/buoys/", "de": "de/posts/buoys/", "x-default": "posts/buoys/"}
    assert site.alternates("posts/buoys/") == site.alternates("de/posts/buoys/") == languages

    site.replace("content/posts/buoys.md", "All about", "Little about")
    site.post("eddies", "2024-06-01")
    site.delete("content/posts/anchors.md")
    changes = {"posts/buoys/", "posts/eddies/", "posts/anchors/", "posts/"}
    assert site.publish("--on-broken-url", "ignore") == changes
    assert site.report["warnings"] == []
    assert days(site)["posts/buoys/"] == "2026-12-26"
    assert days(site)["posts/eddies/"] == "2024-06-01"
    assert days(site)["posts/charts/"] == adopted["posts/charts/"]
