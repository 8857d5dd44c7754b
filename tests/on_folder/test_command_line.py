"""`build`, `status`, `key` and `sandbox`, and the habits of a good command."""

import json
import os
import re
import signal
import subprocess

import pytest
import requests

from sitebeacon import __version__
from tests.support import generators
from tests.support.projects import KEY, Folder, document


@pytest.mark.parametrize("theme", generators.THEMES)
def test_real_generators_give_exactly_the_changed_urls(make, theme):
    kind, name = generators.THEMES[theme]
    site = make(kind)
    site.prepare(name)
    assert not any("search" in path or "404" in path for path in site.establish())
    right = site.edit() | site.add() | site.remove() | site.new_year()
    assert site.publish() == right


def test_urls_follow_the_canonical_link_and_else_the_file(folder):
    folder.page("pretty.html", head=f'<link rel="canonical" href="{folder.url}pretty">')
    folder.page("copy.html", head='<link rel="canonical" href="a.html">')
    folder.page("stolen.html", head='<link rel="canonical" href="http://127.0.0.2:9/stolen.html">')
    folder.pages("sub/index", "a 100%", ".hidden/x")
    folder.page("old/index.htm")
    folder.build()
    assert set(folder.sitemap()) == {
        "",
        "a.html",
        "b.html",
        "pretty",
        "sub/",
        "a%20100%25.html",
        "old/",
    }
    assert folder.left_out["copy.html"] == f"its canonical URL is {folder.url}a.html"
    folder.build("--strip-html")
    assert {"a", "sub/"} < set(folder.sitemap())


def test_later_pages_of_a_listing_are_not_sent_when_entries_shift(folder):
    files = [
        "page/2/index.html",
        "step/index.html",
        "step/page/1/index.html",
        "step/page/2/index.html",
    ]
    for file in files:
        folder.page(file)
    folder.establish()
    for file in files:
        folder.page(file, f'<h2><a href="/new.html">New {file}</a></h2>')
    assert folder.publish() == {"step/", "step/page/1/", "step/page/2/"}


def test_pelicans_later_pages_are_told_from_numbered_tags_by_their_title(folder):
    titles = {"tag/a.html": "A", "tag/a2.html": "A", "tag/py.html": "Py", "tag/py3.html": "Py 3"}
    titles |= {"index.html": "Blog", "index2.html": "Blog - Seite 2", "index3.html": "Photos"}
    for entry in ("old", "new"):
        for file, title in titles.items():
            folder.write(
                f"site/{file}", document(title, f'<h2><a href="/{entry}/">{file}</a></h2>')
            )
        sent = folder.establish()
    assert sent == set(titles) - {"tag/a2.html", "index2.html", "index.html"} | {""}


def test_drafts_and_empty_files_are_left_out(folder):
    folder.page("drafts/x.html")
    folder.write("site/blank.html", "\n")
    folder.build()
    assert set(folder.left_out) == {"drafts/x.html", "blank.html"}
    folder.build("--include", "drafts/")
    assert "drafts/x.html" in folder.sitemap()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_come_from_toml_then_the_environment_then_flags(folder, encoding):
    lines = [f'site-url = "{folder.url}"', 'exclude = ["a.*"]', 'sitemap_file = "1.xml"']
    text = "\r\n".join(["[tool.sitebeacon]", *lines])
    folder.write("conf/pyproject.toml", text.encode(encoding))
    command = ("build", "site", "--config", "conf/pyproject.toml")
    folder.cli(*command)
    folder.cli(*command, SITEBEACON_SITEMAP_FILE="2.xml")
    folder.cli(*command, "--sitemap-file", "3.xml", SITEBEACON_SITEMAP_FILE="4.xml")
    assert sorted(file.name for file in folder.output.glob("*.xml")) == ["1.xml", "2.xml", "3.xml"]
    assert set(folder.sitemap("1.xml")) == {"", "b.html"}
    assert (folder.root / "conf/.cache/sitebeacon").is_dir()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing", "--site-url", "URL"], "missing is not a folder"),
        (["empty", "--site-url", "URL"], "holds no HTML page"),
        (["site"], "--site-url is not set"),
        (["site", "--site-url", "URL", "--config", "bad.toml"], "bad.toml is not valid TOML"),
        (["site", "--site-url", "URL", "--config", "none.toml"], "Cannot read the config file"),
        (["site", "--site-url", "URL", "--key-location", "a.html"], "would overwrite"),
        (["site", "--site-url", "URL", "--key-location", "http://127.0.0.2/k.txt"], "own host"),
    ],
)
def test_bad_input_is_refused_and_announces_nothing(folder, arguments, message):
    folder.establish()
    folder.write("empty/style.css", "")
    folder.write("bad.toml", "submit = never")
    arguments = [argument.replace("URL", folder.url) for argument in arguments]
    assert message in folder.cli("build", *arguments, status=2).stderr
    assert folder.engine.requests == []


def test_links_that_loop_or_leave_the_folder_are_not_followed(folder):
    folder.write("outside/secret.html", document("Secret"))
    links = {
        "loop": ".",
        "out": "../outside",
        "out.html": "../outside/secret.html",
        "self.html": "self.html",
    }
    for name, target in (links | {"inside.html": "a.html"}).items():
        (folder.output / name).symlink_to(target)
    folder.build()
    assert set(folder.sitemap()) == {"", "a.html", "b.html", "inside.html"}


def test_a_page_past_the_limits_is_listed_and_compared_by_its_bytes(folder):
    folder.cap_resources()
    pages = {
        "deep.html": "<div>" * 5000,
        "dense.html": "<p>a" * 7_000_000,
        "huge.html": "<p>" + "x" * 34_000_000,
    }
    for name, text in pages.items():
        folder.write(f"site/{name}", text.encode())
    assert set(pages) < folder.establish()
    assert [problem["url"] for problem in folder.report["problems"]] == [
        folder.url + n for n in pages
    ]
    for name, text in pages.items():
        folder.write(f"site/{name}", f"{text}more".encode())
    assert folder.publish() == set(pages)


def test_nothing_assumes_a_utf8_locale(folder):
    folder.page("é.html", '<p>中文</p><video src="中.mp4"></video>')
    folder.build("--news-publication", "Plain")
    expected = folder.read("site/sitemap.xml")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": 0, "PYTHONCOERCECLOCALE": 0}
    folder.forget()
    folder.build(**ascii_only)
    assert folder.read("site/sitemap.xml") == expected
    assert "%C3%A9.html" in folder.cli("status", "site", **ascii_only).stdout


def test_status_says_what_happened_to_each_url_and_why(folder):
    folder.establish()
    folder.page("a.html", '<p>About a.html.<a href="b.html"></a></p>')
    folder.page("shy.html", head='<meta name="robots" content="noindex">')
    folder.delete("site/b.html")
    folder.publish("--submit", "never")

    def rows(*arguments):
        found = folder.cli("status", *arguments, "--json").json["urls"]
        return {
            r["url"].removeprefix(folder.url): (r["change"], r["reason"], r["fate"]) for r in found
        }

    changed = {"a.html": ("changed", "changed: links", "owed")}
    removed = {"b.html": ("removed", "removed", "owed")}
    left_out = {"shy.html": ("left out", "it is marked noindex", "")}
    assert rows("site") == changed | removed | left_out
    assert rows("site", "--url", "/shy") == left_out
    assert rows("site", "--url", "/")[""][0] == "unchanged"
    assert rows("site", "--url", "nowhere")["nowhere"][0] == "not listed"
    assert folder.cli("status", "site", "--url", "a").stdout == (
        f"{folder.url}a.html: changed: links\n  pending: submit is set to never\n"
    )
    folder.forget()
    assert rows(folder.url) == changed | removed
    assert rows(folder.url + "a.html") == changed
    folder.cli("submit", "site")
    assert rows("site")["a.html"][2] == "sent"


def test_status_leads_with_the_changes_and_says_the_rest_once(folder):
    for number in range(17):
        folder.page(f"shy{number:02}.html", head='<meta name="robots" content="noindex">')
    folder.establish()
    folder.page("a.html", "<p>Edited.</p>")
    folder.pages("longer").publish(GITHUB_ACTIONS="true", GITHUB_EVENT_NAME="pull_request")
    assert folder.cli("status", "site").stdout.splitlines() == [
        f"{'URL':{len(folder.url)}}             Change         Result",
        f"{folder.url}a.html       changed: text  pending",
        f"{folder.url}longer.html  added          pending",
        "",
        "pending: GitHub Actions is building a pull request. A production build will send them",
        "",
        f"{folder.url} has 4 pages in its sitemap, built 2026-12-26T12:00:00+00:00.",
        "Left out (17; --json lists them all):",
        "  it is marked noindex  shy00.html, shy01.html and 15 more",
    ]


def test_status_shows_broken_urls_and_finds_a_state_dir_beside_sphinxs_config(folder):
    folder.write("docs/source/conf.py", "")
    elsewhere = ("--state-dir", "docs/source/.cache/sitebeacon")
    folder.establish(*elsewhere)
    folder.delete("site/a.html")
    folder.publish(*elsewhere)
    run = folder.cli("status", "site")
    assert run.stdout.startswith("1 URL will stop working")
    assert f"{folder.url}a.html: gone" in run.stdout
    assert run.stderr == ""


def test_a_first_deploy_counts_its_pages_as_added_after_a_local_build(folder):
    folder.build(CI=None)
    assert "3 added" in folder.build("--submit", "after-deploy", CI=None).stdout


def test_a_folder_that_the_config_does_not_build_is_named_as_the_fault(folder):
    folder.write("mkdocs.yml", f"site_name: Docs\nsite_url: {folder.url}\n")
    assert "builds into site, not public" in folder.cli("build", "public", status=2).stderr


def test_a_plugins_setting_of_never_does_not_stop_an_explicit_submit(folder):
    config = (
        f"site_name: Docs\nsite_url: {folder.url}\nplugins:\n- sitebeacon:\n    submit: never\n"
    )
    folder.write("mkdocs.yml", config)
    assert folder.establish() == set()
    folder.cli("submit", "site")
    assert len(folder.sent()) == 3


def test_status_does_not_call_a_change_sent_that_was_only_handed_over(folder):
    folder.establish()
    folder.page("a.html", "<p>Edited.</p>")
    for _ in range(2):
        assert folder.publish("--submit", "after-deploy") == set()
        folder.next_day()
    [row] = folder.cli("status", "site", "--url", "a.html", "--json").json["urls"]
    assert row["fate"] == "not owed"


@pytest.mark.parametrize(
    ("arguments", "warning"),
    [
        (["--key-location", ".well-known/"], ".well-known/, where no page is"),
        (["--exclude", "a.md"], "you probably mean 'a.html'"),
    ],
)
def test_a_setting_that_cannot_do_what_was_meant_gets_a_warning(folder, arguments, warning):
    assert warning in folder.build(*arguments).stderr


def test_an_empty_sitemap_is_explained_by_the_commonest_reason(make):
    folder = make(Folder).pages("404")
    for name in ("a", "b"):
        folder.page(f"{name}.html", head=f'<link rel=canonical href="http://localhost/{name}">')
    assert "its canonical URL is http://localhost/" in folder.build().stderr


@pytest.mark.parametrize(("no_color", "is_coloured"), [(None, True), ("1", False)])
def test_a_terminal_gets_progress(folder, no_color, is_coloured):
    pty = pytest.importorskip("pty")

    def on_terminal(*arguments):
        ours, theirs = pty.openpty()
        env = folder.environment(TERM="xterm-256color", NO_COLOR=no_color)
        process = subprocess.Popen(
            [folder.python, "-m", *arguments],
            cwd=folder.root,
            env=env,
            stdout=theirs,
            stderr=theirs,
        )
        os.close(theirs)
        screen = b""
        try:
            while piece := os.read(ours, 65536):
                screen += piece
        except OSError:  # the other end has closed
            pass
        os.close(ours)
        process.wait()
        return screen.decode()

    progress = on_terminal(*folder.command)
    assert "Reading pages" in progress
    assert bool(re.search(r"\x1b\[(\d+;)*3\d[;m]", progress)) == is_coloured
    assert "waiting up to" in on_terminal("sitebeacon", "submit", "site", "--max-wait", "4")
    assert "a.html\tadded" in on_terminal("sitebeacon", "submit", "site", "--dry-run")


def test_ctrl_c_is_clean(folder):
    folder.build("--submit", "after-deploy")
    waiting = folder.start("sitebeacon", "submit", "site", "--max-wait", "60")
    assert "waiting up to" in waiting.stderr.readline()
    waiting.send_signal(signal.SIGINT)
    stderr = folder.finish(waiting, status=130).stderr
    assert "run: sitebeacon submit" in stderr
    assert "interrupted" in stderr


def test_help_version_and_key(folder):
    for command in ("", "build", "submit", "status", "check", "key", "sandbox"):
        assert "Example" in folder.cli(*command.split(), "--help").stdout
    assert "No such command" in folder.cli("buld", status=2).stderr
    assert __version__ in folder.cli("--version").stdout
    first, second = (folder.cli("key").stdout for _ in range(2))
    assert re.fullmatch(r"[0-9a-f]{32}\n", first)
    assert first != second


def test_json_is_alone_on_stdout(folder):
    run = folder.build("--json")
    assert run.json["counts"]["added"] == 3
    assert "3 added" in run.stderr


def test_the_sandbox_enforces_the_protocol_and_prints_what_it_receives(make):
    site = make(Folder, base="docs/").pages("index")
    site.establish()
    sandbox = site.start("sitebeacon", "sandbox", "--port", "0")
    endpoint = re.search(r"http\S+", sandbox.stderr.readline())[0]
    proof = {"key": KEY, "keyLocation": f"{site.url}{KEY}.txt"}
    good = {"host": "127.0.0.1", **proof, "urlList": [site.url, site.url.replace("http", "https")]}
    cases = [
        ({}, 200),
        ({"urlList": []}, 400),
        ({"key": None}, 400),
        ({"key": "short"}, 422),
        ({"key": "another-key"}, 403),
        ({"keyLocation": None}, 403),
        ({"host": "127.0.0.2"}, 422),
        ({"urlList": [site.host.url]}, 422),
        ({"urlList": [site.url + "a b"]}, 422),
        ({"urlList": [""] * 10_001}, 422),
    ]
    try:
        assert requests.get(endpoint, {"url": site.url, **proof}, timeout=30).status_code == 200
        assert requests.put(endpoint, timeout=30).status_code == 405
        assert requests.post(endpoint, json.dumps(good), timeout=30).status_code == 400
        for change, status in cases:
            assert requests.post(endpoint, json=good | change, timeout=30).status_code == status, (
                change
            )
    finally:
        sandbox.send_signal(signal.SIGINT)
        log = site.finish(sandbox, status=130).stdout
    assert f"GET 200 accepted: 1 URL\n  {site.url}\n" in log
