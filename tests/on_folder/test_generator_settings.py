"""Every command, and the Python API, finds the settings in the generator's config."""

import json

import pytest

from tests.support.projects import KEY


@pytest.fixture
def site(folder):
    settings = {"key": KEY, "state_dir": "state", "exclude": ["b.html"], "submit": "after-deploy"}
    config = {"site_url": folder.url, "plugins": [{"sitebeacon": settings}]}
    folder.write("mkdocs.yml", json.dumps(config))
    folder.state_dir = folder.root / "state"
    del folder.env["INDEXNOW_KEY"]
    return folder


def test_submit_status_and_check_use_the_builds_state_dir_and_key(site):
    site.cli("build")
    site.deploy()
    site.cli("submit", site.url)
    assert site.sent() == {"", "a.html"}
    assert "exclude" in site.cli("status", "site", "--url", "b.html").stdout
    assert not (site.root / ".cache").exists()

    site.forget()
    site.output.rename(site.root / "gone")
    checked = site.cli("check", site.url, "--sample", 0, "--json", status=None)
    assert not any(finding["code"].startswith("key") for finding in checked.json["findings"])


def test_build_folder_reads_the_config_too(site):
    site.write("docs/a.md", "---\nsitemap: false\n---\n")
    site.write("script.py", "import sitebeacon; sitebeacon.build_folder('site')")
    site.run("script")
    assert site.lastmods.keys() == {""}


@pytest.mark.parametrize("has_url", [True, False])
def test_the_config_applies_to_a_folder_that_was_renamed(site, has_url):
    site.write("docs/a.md", "---\nsitemap: false\n---\n")
    site.output = site.output.rename(site.root / "public")
    if not has_url:
        site.replace("mkdocs.yml", "site_url", "repo_url")
    site.cli("build", "public", "--site-url", site.url)
    assert site.lastmods.keys() == {""}


def test_a_new_tag_is_a_change_but_starting_to_read_front_matter_is_not(folder):
    folder.write("docs/a.md", "---\ntags: [old]\n---\n")
    folder.establish()
    folder.write("mkdocs.yml", json.dumps({"site_url": folder.url}))
    folder.append("site/a.html", "<nav>old</nav>")
    assert folder.publish() == set()
    folder.replace("docs/a.md", "old", "new")
    folder.replace("site/a.html", "<nav>old", "<nav>new")
    folder.publish()
    assert folder.reasons == {"a.html": "changed: details"}


def test_status_and_diff_take_the_folder_from_the_config(site):
    site.cli("build")
    site.deploy()
    assert f"{site.url} has 2 pages" in site.cli("status").stdout
    assert site.cli("diff").stdout.endswith("0 removed, 2 unchanged\n")
    site.delete("mkdocs.yml")
    assert "Name the built folder" in site.cli("status", status=2).stderr


def test_diff_without_a_manifest_leaves_out_what_a_build_would(site):
    site.cli("build")
    site.deploy()
    site.delete("site/sitebeacon.json")
    site.pages("hidden", "moved", "new", "404")
    for name in ("a", "hidden"):
        site.write(f"docs/{name}.md", "---\nsitemap: false\n---\n")
    site.write("site/_redirects", "/moved.html /new.html 301!")
    site.write("netlify.toml", "")
    pages = site.cli("diff", "--json").json["pages"]
    assert {page["url"].removeprefix(site.url): page["change"] for page in pages} == {
        "a.html": "removed",
        "new.html": "added",
    }
