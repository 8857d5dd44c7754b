"""A versioned site as a whole: its root, its releases and its pull requests."""

import pytest

from sitebeacon.live.versions import production_root
from tests.support.mike_project import Mike, ZensicalMike
from tests.support.projects import KEY, MkDocs
from tests.support.removals import broken, prose, visit
from tests.support.servers import Reply

PULL_REQUEST = {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request"}


def with_pages(docs):
    docs.pages("index", "a", "old").write("docs/b.md", f"# B\n\n{prose(1)}\n")
    return docs


def edit_rename_and_delete(docs):
    docs.append("docs/a.md", "More.\n")
    (docs.root / "docs/b.md").rename(docs.root / "docs/c.md")
    docs.delete("docs/old.md")


def below(folder, dates):
    assert all(path.startswith(f"{folder}/") for path in dates), dates
    return {path.removeprefix(f"{folder}/"): date for path, date in dates.items()}


@pytest.fixture
def docs(make):
    return with_pages(make(Mike))


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (Mike, {}),
        (Mike, {"canonical_version": "stable", "alias_type": "copy"}),
        (ZensicalMike, {}),
        (ZensicalMike, {"canonical_version": "stable"}),
    ],
    ids=["mkdocs", "mkdocs canonical", "zensical", "zensical canonical"],
)
def test_a_crawler_finds_the_default_version_with_true_dates_after_each_command(
    make, kind, options
):
    docs = with_pages(make(kind)).prepare(**options)
    canonical = options.get("canonical_version")
    docs.publish("deploy", "1.0", "stable")
    assert ("set mike's canonical_version" in docs.last.log) == (not canonical)
    docs.publish("set-default", "stable")
    first = below(canonical or "1.0", docs.crawl())
    assert first.keys() == {"", "a/", "b/", "old/"}
    assert all(first.values())

    edit_rename_and_delete(docs)
    docs.publish("deploy", "-u", "2.0", "stable")
    assert broken(docs) == {"stable/old/": "gone"}
    assert visit(docs, "stable/b/") == ["stable/b/", "stable/c/"]
    second = below(canonical or "2.0", docs.crawl())
    assert second == {"": first[""], "c/": first["b/"], "a/": second["a/"]}
    assert second["a/"] > first["a/"]

    docs.append("docs/index.md", "Not yet released.\n")
    docs.publish("deploy", "dev")
    assert "page moved" not in docs.last.log
    assert below(canonical or "2.0", docs.crawl()) == second
    docs.publish("alias", "-u", "dev", "stable")
    third = below(canonical or "dev", docs.crawl())
    assert third == second | {"": third[""]} != second
    assert visit(docs, "stable/b/") == ["stable/b/", "stable/c/"]

    docs.publish("alias", "-u", "2.0", "stable")
    assert below(canonical or "2.0", docs.crawl()) == second
    docs.publish("alias", "-u", "dev", "stable")

    removed = docs.publish("delete", "1.0")
    assert removed == (set() if canonical else {f"1.0/{path}" for path in first})
    assert below(canonical or "dev", docs.crawl()) == third


def test_a_prefix_and_an_alias_of_redirects_without_publish_or_push(make):
    docs = with_pages(make(Mike, base="docs/")).prepare(deploy_prefix="docs", alias_type="redirect")
    before = docs.git("status", "--porcelain", "--", ":!site", ":!*__pycache__*")
    docs.mike("deploy", "1.0", "stable", push=False)
    assert docs.git("status", "--porcelain", "--", ":!site", ":!*__pycache__*") == before
    docs.git("push", "-q", "origin", "gh-pages")
    assert below("1.0", docs.crawl()).keys() == {"", "a/", "b/", "old/"}
    assert (docs.host.root / "docs" / f"{KEY}.txt").read_text("utf-8") == KEY
    docs.mike("delete", "--all")
    assert docs.crawl() == {}


def commit_to_branch(docs, files):
    docs.git("worktree", "add", "-q", "../pages", "gh-pages")
    for name, text in files.items():
        if text is None:
            docs.delete(f"../pages/{name}")
        else:
            docs.write(f"../pages/{name}", text)
    docs.git("-C", "../pages", "add", "-A")
    docs.git("-C", "../pages", "commit", "-qm", "By hand")
    docs.git("worktree", "remove", "../pages")


def test_the_owner_s_files_stay_and_a_failed_build_adds_no_commit(docs):
    docs.prepare(settings={"root_files": False}).mike("deploy", "1.0", "stable")
    assert not {"robots.txt", "sitemap.xml", f"{KEY}.txt"} & {
        f.name for f in docs.host.root.iterdir()
    }
    mine = {"robots.txt": "User-agent: *\nDisallow: /dev/\n", "sitemap.xml": "<urlset/>"}
    commit_to_branch(docs, mine)
    docs.prepare().mike("set-default", "stable")
    assert f"Sitemap: {docs.url}1.0/sitemap.xml" in docs.last.log
    assert {name: (docs.host.root / name).read_text("utf-8") for name in mine} == mine

    tip = docs.git("rev-parse", "gh-pages")
    docs.delete("docs/a.md")
    docs.mike("deploy", "-u", "2.0", "stable", status=1, SITEBEACON_ON_BROKEN_URL="fail")
    assert docs.git("rev-parse", "gh-pages") == tip


def test_a_push_that_fails_leaves_only_mikes_commit(docs):
    docs.prepare()
    hook = docs.root.with_name("remote.git") / "hooks" / "pre-receive"
    hook.write_text("#!/bin/sh\nexit 1\n", encoding="utf-8")
    hook.chmod(0o755)
    assert docs.publish("deploy", "-m", "Première", "1.0", "stable", status=1) == set()
    assert docs.publish("deploy", "-um", "Second", "2.0", "stable", status=1) == set()
    assert docs.git("log", "--format=%s", "gh-pages").split() == ["Second", "Première"]
    hook.unlink()
    docs.git("push", "-q", "origin", "gh-pages")
    assert below("2.0", docs.crawl()).keys() == {"", "a/", "b/", "old/"}


@pytest.mark.parametrize("is_committed", [False, True], ids=["variable", "committed"])
def test_a_new_key_replaces_ours_at_the_root_and_not_the_owners(docs, is_committed):
    def use(key):
        if is_committed:
            for file in docs.root.glob("docs/*.txt"):
                file.unlink()
            docs.write(f"docs/{key}.txt", key)
        docs.env["INDEXNOW_KEY"] = None if is_committed else key

    def keys():
        return {file.stem for file in docs.host.root.glob("*.txt")} - {"robots"}

    newer, owners = "1a" * 16, "2b" * 16
    use(KEY)
    docs.prepare().mike("deploy", "1.0", "stable")
    commit_to_branch(docs, {f"{owners}.txt": owners})
    use(newer)
    docs.mike("deploy", "-u", "2.0", "stable")
    assert keys() == {newer, owners}
    docs.mike("alias", "-u", "1.0", "stable", INDEXNOW_KEY=None)
    assert keys() == {newer, owners}


@pytest.mark.parametrize("kind", [Mike, ZensicalMike])
def test_a_canonical_alias_of_redirects_leaves_each_version_its_own_urls(make, kind):
    docs = with_pages(make(kind)).prepare(canonical_version="stable", alias_type="redirect")
    docs.publish("deploy", "1.0", "stable")
    assert docs.report["warnings"] == []
    assert "use symlink or copy" in docs.last.log
    docs.append("docs/b.md", "Edited as it moved.\n")
    edit_rename_and_delete(docs)
    docs.publish("deploy", "-u", "2.0", "stable")
    assert visit(docs, "stable/b/") == ["stable/b/", "2.0/b/", "2.0/c/"]
    dates = below("2.0", docs.crawl())
    assert docs.publish("deploy", "dev") == {f"dev/{path}" for path in dates}
    docs.publish("alias", "-u", "dev", "stable")
    assert below("dev", docs.crawl()) == dates


def test_a_site_at_the_root_adopts_mike(docs):
    docs.prepare(canonical_version="latest").run("mkdocs", "gh-deploy")
    dates = docs.lastmods
    commit_to_branch(docs, {"b/index.html": None})
    edit_rename_and_delete(docs)
    docs.mike("deploy", "1.0", "latest")
    assert broken(docs) == {"old/": "gone"}
    assert "from before it had versions: a/, old/." in docs.last.log
    assert visit(docs, "b/") == ["b/", "latest/c/"]
    assert docs.crawl()["latest/c/"] == dates["b/"]

    docs.mike("delete", "--all")
    docs.mike("deploy", "1.0", "latest")
    assert visit(docs, "a/") == ["a/", "latest/a/"]
    assert "before it had versions" not in docs.last.log


def without_sitebeacon(docs, **options):
    return docs.prepare(settings={"enabled": False}, **options)


def test_a_site_at_the_root_adopts_mike_and_sitebeacon_together(docs):
    without_sitebeacon(docs).run("mkdocs", "gh-deploy")
    docs.delete("docs/old.md")
    docs.prepare(canonical_version="latest").mike("deploy", "1.0", "latest")
    assert broken(docs) == {"old/": "gone"}
    assert "versions: a/, b/, old/. Delete them there, with the root's sitemap.xml" in docs.last.log
    commit_to_branch(docs, dict.fromkeys(["a/index.html", "b/index.html", "old/index.html"]))
    docs.mike("deploy", "2.0")
    docs.mike("alias", "-u", "2.0", "latest")
    assert visit(docs, "a/") == ["a/", "latest/a/"]
    assert below("latest", docs.crawl()).keys() == {"", "a/", "b/"}


def test_the_first_release_with_sitebeacon_names_what_the_alias_loses(docs):
    without_sitebeacon(docs).mike("deploy", "1.0", "stable")
    docs.delete("docs/old.md")
    docs.prepare().publish("deploy", "-u", "2.0", "stable")
    assert broken(docs) == {"stable/old/": "gone"}


def test_dates_and_redirects_outlast_the_deletion_of_their_alias(docs):
    docs.prepare(canonical_version="latest").publish("deploy", "1.0", "latest")
    edit_rename_and_delete(docs)
    docs.publish("deploy", "-u", "2.0", "latest")
    dates = docs.crawl()
    docs.publish("delete", "latest")
    assert "engines will find no sitemap" in docs.last.log
    docs.publish("deploy", "2.1", "latest")
    assert docs.crawl() == dates
    assert visit(docs, "latest/b/") == ["latest/b/", "latest/c/"]


def test_a_release_during_an_outage_keeps_redirects_and_sends_its_removal(docs):
    docs.pages("z").prepare(canonical_version="latest").publish("deploy", "1.0", "latest")
    edit_rename_and_delete(docs)
    docs.publish("deploy", "-u", "1.1", "latest")
    docs.delete("docs/z.md")
    docs.forget()
    docs.host.replies["/latest/sitebeacon.json"] = Reply(503)
    docs.mike("deploy", "-u", "2.0", "latest", SITEBEACON_MAX_WAIT="1")
    del docs.host.replies["/latest/sitebeacon.json"]
    assert visit(docs, "latest/b/") == ["latest/b/", "latest/c/"]
    assert "latest/z/" in docs.publish("deploy", "2.0")


def test_a_rollback_sends_with_the_new_key_and_passes_the_check(docs):
    docs.prepare(canonical_version="latest").publish("deploy", "1.0", "latest")
    docs.env["INDEXNOW_KEY"] = "1a" * 16
    docs.append("docs/a.md", "More.\n")
    docs.publish("deploy", "-u", "2.0", "latest")
    assert docs.publish("alias", "-u", "1.0", "latest") == {"latest/a/"}
    assert "0 faults" in docs.cli("check", docs.url, INDEXNOW_KEY=KEY).stdout


@pytest.mark.parametrize("kind", [Mike, ZensicalMike])
def test_a_command_that_changes_nothing_succeeds(make, kind):
    docs = with_pages(make(kind)).prepare()
    docs.publish("deploy", "1.0", "stable")
    assert docs.publish("set-default", "stable") == docs.publish("set-default", "stable") == set()


def test_a_sitemap_that_the_owner_adds_to_our_robots_txt_stays(docs):
    docs.prepare().mike("deploy", "1.0", "stable")
    line = f"Sitemap: {docs.url}sitemap-extra.xml\n"
    robots = (docs.host.root / "robots.txt").read_text("utf-8")
    commit_to_branch(docs, {"robots.txt": robots + line, "sitemap-extra.xml": "<urlset/>"})
    docs.mike("set-default", "stable")
    assert line in (docs.host.root / "robots.txt").read_text("utf-8")


def test_a_pull_request_is_compared_with_the_default_version(docs):
    docs.prepare().mike("deploy", "1.0", "stable")
    docs.forget()
    edit_rename_and_delete(docs)
    docs.build(status=1, SITEBEACON_ON_BROKEN_URL="fail", **PULL_REQUEST)
    assert broken(docs) == {"stable/old/": "gone"}
    assert docs.report["counts"] == {"added": 1, "changed": 1, "removed": 2, "unchanged": 1}


def test_a_pull_request_on_read_the_docs_is_compared_with_the_default_version(make):
    docs = with_pages(make(MkDocs, base="en/latest/")).configure()
    docs.establish()
    docs.forget()
    docs.host.replies["/"] = Reply(302, headers={"Location": "/en/latest/"})
    live, docs.url = docs.url, f"{docs.host.url}en/7/"
    edit_rename_and_delete(docs.configure())
    docs.build(READTHEDOCS="True", READTHEDOCS_VERSION_TYPE="external")
    assert [row["url"] for row in docs.report["broken"]] == [f"{live}old/"]


@pytest.mark.parametrize(
    ("preview", "root"),
    [
        ("https://my--lib--7.org.readthedocs.build/en/7/", "https://my--lib.readthedocs.io/"),
        ("https://lib--7.com.readthedocs.build/7/", "https://lib.readthedocs-hosted.com/"),
    ],
)
def test_the_production_host_of_a_preview_on_read_the_docs(preview, root):
    assert production_root(preview) == root
