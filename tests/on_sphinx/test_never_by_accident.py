"""Builds that fail, that make no site or that are only a preview send nothing."""

import signal
import socket

import pytest


def test_a_build_that_w_fails_sends_nothing_and_our_warnings_fail_none(docs):
    docs.establish()
    docs.page("a", "See :doc:`nowhere`.")
    assert "nothing sent: the build failed" in docs.build("-W", status=1).log
    assert docs.sent() == set()

    docs.page("a", "Mended.", ":date: some day")
    assert "WARNING: sitebeacon:" in docs.build("-W").stderr
    assert docs.sent() == {"a.html"}


def test_a_build_that_crashes_sends_nothing(docs):
    docs.establish()
    docs.page("a", "Edited.")
    docs.append("docs/conf.py", "def setup(app): app.connect('build-finished', lambda *_: 1 / 0)")
    process = docs.start(*docs.command)
    process.communicate()
    assert process.returncode
    assert docs.sent() == set()


@pytest.mark.parametrize("builder", ["singlehtml", "text"])
def test_other_builders_are_left_alone(docs, builder):
    assert "sitebeacon" not in docs.build("-b", builder).log
    assert not list(docs.root.rglob("site[bm]*"))
    assert not docs.host.requests


def test_sphinx_autobuild_writes_nothing_and_its_edits_are_sent_later(docs):
    docs.establish()
    manifest = docs.read("site/sitebeacon.json")
    docs.host.requests.clear()
    docs.page("a", "Edited.")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    server = docs.start("sphinx_autobuild", *docs.command[1:], "--port", port, PYTHONUNBUFFERED=1)
    try:
        said = next(line for line in server.stdout if "sitebeacon:" in line)
        next(line for line in server.stdout if "Serving on" in line)
    finally:
        server.send_signal(signal.SIGTERM)
        server.communicate(timeout=60)
    assert "this is the dev server" in said
    assert (docs.read("site/sitebeacon.json"), docs.host.requests) == (manifest, [])
    assert docs.publish() == {"a.html"}


def test_with_no_address_the_build_succeeds_and_says_what_to_set(docs):
    docs.configure(html_baseurl="/")
    assert "set html_baseurl in conf.py" in docs.build("-W").stderr
    lines = docs.build("-W", CI=None).stdout.splitlines()
    assert "sitebeacon: nothing written or sent: set html_baseurl in conf.py" in lines
    assert not (docs.output / "sitebeacon.json").exists()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"sitebeacon": ["exclude"]}, "must be a mapping"),
        ({"sitebeacon_exclude": ["a"]}, "Write sitebeacon = {'exclude': ...} instead"),
        ({"SITEBEACON": {}}, "Rename it to sitebeacon"),
        ({"SITEBEACON_EXCLUDE": ["a"]}, "Write sitebeacon = {'exclude': ...} instead"),
        ({"html_baseurl": "example.org"}, "html_baseurl in conf.py cannot be 'example.org'"),
        ({"sitemap_url_scheme": "{language}{link}"}, "sitemap_url_scheme in conf.py cannot be"),
    ],
)
def test_a_mistake_in_conf_py_stops_the_build_with_the_remedy(docs, config, message):
    assert message in docs.configure(**config).build(status=2).stderr
