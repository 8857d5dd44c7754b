"""Messages say what happened and what to do, their commands work, and a healthy site is quiet."""

import re
import shlex

from tests.support.projects import Folder
from tests.support.servers import Reply


def command_in(text, name):
    """The arguments of the `sitebeacon NAME ...` that a message quotes."""
    return shlex.split(re.search(rf"`sitebeacon ({name}[^`]*)`", text)[1])


def test_a_first_build_says_that_nothing_was_compared_and_why(folder):
    folder.establish()
    log = folder.last.log
    assert f"earlier version, since there is no {folder.url}sitebeacon.json" in log
    assert "Every page counts as new" in log
    assert "If the site has moved, set 'previous'" in log
    folder.publish()
    assert "first build" not in folder.last.log


def test_a_first_build_of_an_established_site_says_that_it_sees_no_edit(folder):
    folder.establish()
    (folder.host.root / "sitebeacon.json").unlink()
    entries = "".join(f"<url><loc>{folder.url}{path}</loc></url>" for path in folder.sitemap())
    sitemap = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
    folder.host.replies["/sitemap.xml"] = Reply(200, sitemap.encode())
    folder.forget()
    folder.page("a.html", "<p>Edited.</p>")
    folder.build(CI=None)  # A trial on this machine must not silence the build that is deployed.
    run = folder.build()
    assert folder.sent() == set()
    assert "are not sent, even if this build edits them" in run.stderr
    assert "edits were not looked for" in run.stdout

    name, value = re.search(r"(SITEBEACON_\w+)=(\w+)", run.stderr).groups()
    assert folder.publish(**{name: value}) == {"", "a.html", "b.html"}


def test_a_lost_state_dir_is_named_where_it_is_the_only_history(folder):
    folder.establish("--previous", "local")
    folder.publish("--previous", "local")
    assert f"since {folder.state_dir} holds no earlier build" in folder.last.log
    assert "keep that folder between builds" in folder.last.log


def test_a_pages_problem_is_a_warning_only_when_the_page_is_added_or_edited(folder):
    video = '<video src="a.mp4"></video>'
    folder.page("a.html", f"<p>Watch.</p>{video}")
    folder.establish()
    assert "has no thumbnail" in folder.last.log
    folder.pages("new").publish()
    assert folder.report["warnings"] == []
    assert "has no thumbnail" in folder.cli("status", "site").stdout
    folder.page("a.html", f"<p>Watch it again.</p>{video}")
    folder.publish()
    assert "has no thumbnail" in folder.last.log


def test_the_submit_command_that_a_build_and_status_print_works(folder):
    folder.establish()
    folder.page("a.html", "<p>Edited.</p>")
    folder.publish("--submit", "after-deploy")
    command = command_in(folder.last.stdout, "submit")
    assert command_in(folder.cli("status", "site").stdout, "submit") == command
    folder.cli(*command, INDEXNOW_KEY=None)
    assert folder.sent() == {"a.html"}


def test_the_check_command_that_a_refusal_prints_works(make):
    folder = make(Folder, base="docs/").pages("index")
    folder.engine.reply = Reply(403)
    folder.establish()
    assert f"{folder.url}: 0 faults" in folder.cli(*command_in(folder.last.log, "check")).stdout
