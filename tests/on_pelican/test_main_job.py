"""From a first deploy to the steady state. Every build is on a new machine."""

import signal

import pytest

from tests.support.projects import KEY, Pelican
from tests.support.servers import Reply

LISTINGS = {"", "archives.html", "category/misc.html"}


@pytest.mark.parametrize("base", ["", "blog/"])
def test_the_sample_site_sends_exactly_what_changed(make, base):
    site = make(Pelican, base=base)
    site.copy_sample("pelican")
    assert site.publish() == set()
    assert site.engine.requests == []
    assert site.publish() == set(site.sitemap())

    sitemap = site.read("output/sitemap.xml")
    site.engine.requests.clear()
    site.next_day()
    site.publish()
    assert site.engine.requests == []
    assert site.read("output/sitemap.xml") == sitemap

    site.append("content/hydration.md", "\nA new paragraph.\n")
    site.post("spelt", date="2026-08-01", category="Recipes", tags="wheat")
    site.delete("content/stale.md")
    assert site.publish() == {
        *("what-hydration-means.html", "spelt.html", "uses-for-stale-bread.html"),
        *(
            "",
            "archives.html",
            "author/the-kitchen.html",
            "category/recipes.html",
            "tag/wheat.html",
        ),
    }
    assert "sitebeacon: 1 added, 6 changed, 1 removed, 16 unchanged; 8 sent (200)" in site.last.log


def test_the_sample_site_uses_every_extension(make, validate):
    site = make(Pelican)
    site.copy_sample("pelican")
    site.post("now", title="Rye & <spelt> 🍞", date="2026-12-24 13:00")
    site.build()
    validate(site.output / "sitemap.xml")
    validate(site.output / "sitemap-news.xml")
    entries = site.sitemap()
    assert (
        entries["a-first-loaf.html"].findtext(".//{*}image/{*}loc") == site.url + "media/loaf.svg"
    )
    assert entries["watching-dough-rise.html"].findtext(".//{*}duration") == "4"
    assert (
        entries["watching-dough-rise.html"].findtext(".//{*}content_loc")
        == site.url + "media/rising.webm"
    )
    assert site.alternates("starting-a-starter-fr.html") == {
        "en": "starting-a-starter.html",
        "fr": "starting-a-starter-fr.html",
        "x-default": "starting-a-starter.html",
    }
    news = site.sitemap("sitemap-news.xml")
    assert list(news) == ["now.html"]
    assert news["now.html"].findtext(".//{*}title") == "Rye & <spelt> 🍞"


def test_unpublished_posts_are_never_named_unless_they_were_listed(blog):
    blog.post("secret-1", status="draft")
    blog.post("secret-2", status="hidden")
    for number, value in enumerate(("true", "True", "TRUE", "yes"), 3):
        blog.post(f"secret-{number}", Private=value)
    blog.post("open", Private="false")
    assert "open.html" in blog.establish()
    assert "secret" not in blog.read("output/sitebeacon.json") + blog.read("output/sitemap.xml")
    blog.post("open", Private="true")
    assert blog.publish() == {"open.html"}


def test_an_edit_without_a_new_modified_date_moves_lastmod(blog):
    blog.establish()
    blog.append("content/a.md", "More.\n")
    assert blog.publish() == {"a.html"}
    assert blog.lastmods["a.html"] == "2026-12-26T12:00:00+00:00"
    assert blog.lastmods["b.html"] == "2026-03-02T10:00:00+00:00"


def test_dates_have_true_offsets_and_are_never_in_the_future(blog):
    blog.configure(TIMEZONE="Asia/Tokyo")
    blog.post("soon", date="2027-05-01 09:00")
    blog.establish(TZ="Asia/Tokyo")
    blog.publish(TZ="Asia/Tokyo")
    assert blog.lastmods["a.html"] == "2026-03-01T01:00:00+00:00"
    assert blog.lastmods["soon.html"] == "2026-12-25T12:00:00+00:00"


def test_a_deleted_post_whose_file_stays_is_removed_with_a_warning(blog):
    blog.configure(DELETE_OUTPUT_DIRECTORY=False)
    blog.establish()
    blog.delete("content/a.md")
    assert blog.publish() == {"a.html", *LISTINGS}
    assert "stale file" in blog.last.log
    assert "a.html" not in blog.sitemap()


@pytest.mark.parametrize("flags", [[], ["--quiet"]])
def test_a_post_that_fails_to_parse_for_one_build_is_neither_removed_nor_added(blog, flags):
    blog.establish()
    blog.replace("content/a.md", "2026-03-01", "not a date")
    blog.forget()
    assert blog.start("pelican", *flags).wait() == 0
    blog.deploy()
    assert blog.sent() == LISTINGS
    blog.replace("content/a.md", "not a date", "2026-03-01")
    assert blog.publish() == LISTINGS
    assert blog.lastmods["a.html"] == "2026-03-01T10:00:00+00:00"
    assert blog.owed == set()


def test_a_build_that_finds_no_content_is_not_a_mass_deletion(blog):
    blog.posts(*"abcdefghijkl")
    blog.establish()
    blog.write("empty/.keep", "")
    assert not blog.publish("empty") - {"", "archives.html", "categories.html"}
    assert "SITEBEACON_ALLOW_MASS_REMOVAL=true" in blog.last.log


def test_it_is_inert_without_its_setting_and_quiet_without_a_site_url(blog):
    for settings in ({"SITEBEACON": None}, {"SITEURL": ""}):
        blog.configure(**settings)
        assert "sitebeacon" not in blog.build().log
        assert not (blog.output / "sitebeacon.json").exists()
    assert blog.host.requests == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"SITEBEACON_SUBMIT": "never"}, "Write SITEBEACON = {'submit': ...}"),
        ({"SITEBEACON": True}, "must be a mapping"),
        ({"SITEURL": "example.org"}, "SITEURL cannot be 'example.org'"),
        ({"SITEMAP": {"exclude": ["("]}}, "SITEMAP['exclude']"),
        ({"SITEMAP": {"priorities": {"articles": 7}}}, "from 0 to 1"),
    ],
)
def test_a_mistake_in_pelicanconf_stops_the_build_with_the_remedy(blog, settings, message):
    blog.configure(**settings)
    assert message in blog.build(status=2).log
    assert not blog.output.exists()


def test_paths_are_relative_to_the_settings_file(blog):
    blog.configure(PATH="../content")
    blog.write("conf/live.py", blog.read("pelicanconf.py"))
    blog.build("-s", "conf/live.py", "-o", "output")
    assert (blog.root / "conf/.cache/sitebeacon/report.json").exists()


def test_a_delivery_problem_fails_the_build_only_on_request(blog):
    blog.configure(SITEURL=blog.url.rstrip("/"))  # or Pelican has a warning of its own
    blog.establish()
    blog.append("content/a.md", "More.\n")
    blog.engine.reply = Reply(429)
    assert "WARNING sitebeacon:" in blog.build("--fatal", "warnings").log
    assert "on_error is fail" in blog.build(SITEBEACON_ON_ERROR="fail", status=1).log


def test_debug_output_does_not_show_the_key(blog):
    blog.establish("--debug", COLUMNS=500)
    assert "sent (200)" in blog.last.log
    assert KEY not in blog.last.log


@pytest.mark.parametrize("command", [("pelican", "--autoreload"), ("from_python",)])
def test_autoreload_touches_no_network(blog, command):
    blog.write("from_python.py", "import pelican; pelican.main(['-r'])")
    watcher = blog.start(*command, SITEBEACON_SUBMIT="build", PYTHONUNBUFFERED=1)
    log = ""
    while "Done:" not in log and (line := watcher.stdout.readline()):
        log += line
    watcher.send_signal(signal.SIGTERM)
    blog.finish(watcher, status=None)
    assert "this is the dev server" in log
    assert blog.engine.requests == blog.host.requests == []


def test_a_run_that_raises_does_not_spoil_the_next_in_the_same_process(blog):
    blog.write(
        "twice.py",
        """\
        import contextlib, pelican, pelican.settings

        def fail(*_):
            raise RuntimeError

        def run():
            pelican.Pelican(pelican.settings.read_settings("pelicanconf.py")).run()

        with pelican.signals.get_writer.connected_to(fail), contextlib.suppress(RuntimeError):
            run()
        run()
        """,
    )
    assert blog.run("twice").log.count(" unchanged; ") == 1


def test_diff_shows_a_new_byline_and_counts_it_as_the_build_does(blog):
    blog.configure(AUTHOR="Ann").establish()
    blog.configure(AUTHOR="Ann Lee").build(CI=None)
    assert "a.html" not in blog.reasons
    shown = blog.cli("diff", "output", "a.html").stdout
    assert "{+Lee+}" in shown
    assert shown.endswith("0 changed, 0 removed, 1 unchanged\n")
