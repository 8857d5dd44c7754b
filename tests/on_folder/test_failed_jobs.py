"""A job that fails after its upload loses nothing."""

import pytest

from tests.support.servers import Reply


def publish(folder, upload, *, status):
    build = f"sitebeacon build site --site-url {folder.url}"
    return folder.cli("publish", "--", "sh", "-c", f"{build} && {upload}", status=status)


@pytest.fixture
def edited(folder):
    folder.establish()
    folder.forget()
    folder.page("a.html", "<p>Edited.</p>")
    folder.delete("site/b.html")
    return folder.pages("c")


def test_what_is_live_is_sent_although_a_later_step_fails(edited):
    publish(edited, f"rsync -ac --delete site/ {edited.host.root} && exit 7", status=7)
    assert edited.sent() == {"a.html", "b.html", "c.html"}


def test_a_half_finished_upload_is_not_taken_as_live(edited):
    run = publish(
        edited, f"cp site/sitebeacon.json site/c.html {edited.host.root}; exit 7", status=7
    )
    assert edited.sent() == {"c.html"}
    assert "2 pending: the live site does not show this change yet" in run.log
    publish(edited, f"rsync -ac --delete site/ {edited.host.root}", status=0)
    assert edited.sent() == {"a.html", "b.html"}


def test_with_state_dir_kept_the_next_push_sends_what_the_engine_refused(edited):
    edited.engine.reply = Reply(503)
    publish(edited, f"rsync -ac --delete site/ {edited.host.root}", status=1)
    edited.engine.reply = None
    edited.next_day()
    publish(edited, f"rsync -ac --delete site/ {edited.host.root}", status=0)
    assert edited.sent() == {"a.html", "b.html", "c.html"}
