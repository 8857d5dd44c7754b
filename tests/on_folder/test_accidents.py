"""Faults of hosts and clocks, after which the wrong thing could be written, named or sent."""

import socket
import ssl

import pytest
import trustme

from tests.support.projects import KEY, Folder
from tests.support.servers import Host, Reply, hang_up

RULES = Reply(200, b"User-agent: *\nDisallow: /a.html\nDisallow: /secret")
CHALLENGE = Reply(403, b"<html>Just a moment...", {"cf-mitigated": "challenge"})


def test_the_hosts_robots_txt_still_counts_while_it_cannot_be_read(folder):
    folder.host.replies["/robots.txt"] = RULES
    folder.establish()
    folder.host.replies["/robots.txt"] = Reply(503)
    assert folder.pages("c", "secret").publish() == {"c.html"}
    assert folder.sitemap().keys() == {"", "b.html", "c.html"}
    assert not (folder.output / "robots.txt").exists()
    assert "robots.txt cannot be read: the host answers 503" in folder.last.stderr
    folder.host.replies["/robots.txt"] = RULES
    assert folder.publish() == set()


@pytest.mark.parametrize("mode", ["build", "after-deploy"])
def test_nothing_disallowed_is_sent_if_robots_txt_has_never_been_read(folder, mode):
    folder.host.replies["/robots.txt"] = Reply(503)
    assert folder.establish("--submit", mode) == set()
    assert not (folder.output / "robots.txt").exists()
    folder.host.replies["/robots.txt"] = RULES
    folder.cli("submit", "site") if mode == "after-deploy" else folder.build()
    assert folder.sent() == {"", "b.html"}


def test_the_hosts_rules_count_even_if_they_name_our_sitemap_or_are_refused_once(folder):
    named = RULES.body + f"\nSitemap: {folder.url}sitemap.xml".encode()
    folder.host.replies["/robots.txt"] = Reply(200, named)
    assert folder.establish() == {"", "b.html"}
    assert folder.publish() == set()
    folder.host.replies["/robots.txt"] = Reply(403)
    assert folder.publish() == set()
    assert not (folder.output / "robots.txt").exists()


def test_a_local_history_waits_for_a_robots_txt_that_answers_503(folder):
    folder.host.replies["/robots.txt"] = Reply(503)
    assert folder.establish("--previous", "local") == set()
    assert "this build writes no robots.txt" in folder.last.stderr


@pytest.mark.parametrize("trial", ["rehearsal", "failed wait"])
def test_trying_to_send_does_not_make_a_draft_public(folder, trial):
    sandbox = folder.engine.endpoint
    folder.look_public()
    folder.establish()
    folder.pages("draft")
    if trial == "rehearsal":
        folder.build("--submit", "build", "--endpoint", sandbox, CI=None)
    else:
        folder.build("--submit", "after-deploy", CI=None)
        folder.cli("submit", folder.url, status=1, CI=None)
    folder.sent()
    folder.delete("site/draft.html")
    folder.build()
    assert folder.sent() == set()
    assert "draft" not in str(folder.manifest)


def test_a_local_history_does_not_replace_the_hosts_robots_txt(folder):
    folder.host.replies["/robots.txt"] = RULES
    assert folder.establish("--previous", "local") == {"", "b.html"}
    assert not (folder.output / "robots.txt").exists()


def test_a_robots_txt_of_comments_alone_is_replaced(folder):
    folder.host.replies["/robots.txt"] = Reply(200, b"# Content signals\n\n  # search: yes\n")
    folder.build()
    assert f"Sitemap: {folder.url}sitemap.xml" in folder.read("site/robots.txt")


@pytest.mark.parametrize("mode", ["auto", "after-deploy"])
@pytest.mark.parametrize("when", ["before the first deploy", "offline", "offline and new"])
def test_a_draft_that_only_laptop_builds_had_is_never_named(folder, when, mode):
    if when != "before the first deploy":
        folder.establish()
        folder.host.replies["*"] = hang_up
    if when == "offline and new":
        folder.forget()
    for text in ("<p>Draft.</p>", "<p>Second draft.</p>"):
        folder.page("draft.html", text)
        folder.build("--submit", mode, CI=None)
    folder.delete("site/draft.html")
    folder.build("--submit", mode, CI=None)
    assert "draft" not in str(folder.manifest)
    folder.host.replies.clear()
    folder.build("--no-verify-key")
    assert "draft" not in str(folder.manifest) + str(folder.engine.payloads)


def test_a_real_page_deleted_offline_is_still_announced(folder):
    folder.establish()
    folder.build(CI=None)
    folder.host.replies["*"] = hang_up
    folder.page("a.html", "<p>Edited.</p>")
    folder.build(CI=None)
    folder.delete("site/a.html")
    folder.build(CI=None)
    folder.deploy()
    folder.host.replies.clear()
    assert folder.publish() == {"a.html"}


@pytest.mark.parametrize("flags", [["--since", "3d"], ["--all"], ["--url", "a.html"]])
def test_no_flag_of_submit_overrules_robots_txt(folder, flags):
    folder.establish()
    folder.write("site/robots.txt", "User-agent: *\nDisallow: /\n")
    folder.publish()
    assert "robots.txt disallows" in folder.cli("submit", folder.url, *flags, status=1).stdout
    assert folder.engine.requests == []


@pytest.mark.parametrize("name", [f"indexnow-{KEY}.txt", "proof.txt"])
def test_a_keyless_build_never_lists_a_key_file(folder, name):
    folder.write(f"site/{name}", KEY + "\r\n")
    folder.write("site/llms.txt", "About the site.")
    folder.build("--include", "*.txt", "--key-location", "proof.txt", INDEXNOW_KEY=None)
    assert folder.sitemap().keys() == {"", "a.html", "b.html", "llms.txt"}


def test_a_key_file_that_an_earlier_release_listed_is_not_named_as_removed(folder):
    name = f"indexnow-{KEY}.txt"
    folder.write(f"site/{name}", "Not yet a key file.")
    folder.publish("--include", "*.txt", INDEXNOW_KEY="another-key-altogether")
    folder.write(f"site/{name}", KEY)
    folder.publish("--include", "*.txt", INDEXNOW_KEY=None)
    assert KEY not in str(folder.manifest)


def test_a_handshake_that_is_cut_off_is_retried(folder):
    class Flaky(Host):
        cuts = 0

        def get_request(self):
            connection, address = super().get_request()
            if self.cuts:
                self.cuts -= 1
                connection.recv(4096)
                connection.shutdown(socket.SHUT_RDWR)
            return tls.wrap_socket(connection, server_side=True), address

    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    folder.write("ca.pem", authority.cert_pem.bytes())
    folder.host.close()
    folder.host = Flaky(folder.host.root)
    folder.url, folder.engine.reply = folder.host.url.replace("http", "https"), Reply(200)
    folder.env |= {"REQUESTS_CA_BUNDLE": "ca.pem", "SITEBEACON_MAX_WAIT": "30"}
    folder.establish()
    folder.host.cuts = 1
    folder.publish()
    assert folder.host.cuts == 0
    assert folder.last.log.endswith("3 unchanged; nothing to send\n")


def test_a_bot_challenge_is_named_and_its_remedy_works(folder):
    folder.establish()
    folder.host.replies["*"], folder.engine.reply = CHALLENGE, Reply(200)
    folder.page("a.html", "<p>Edited.</p>")
    assert "Turn off Bot Fight Mode" in folder.build().stdout
    assert "not live yet" not in folder.last.log
    assert "Turn off Bot Fight Mode" in folder.cli("submit", "site", status=1).stdout
    assert "previous: local and verify_key: false" in folder.last.stdout
    assert "warning" not in folder.build("--previous", "local", "--no-verify-key").log
    assert folder.url + "a.html" in folder.engine.payloads[0]["urlList"]


@pytest.mark.parametrize("clock", [315532800, 1_600_000_000])
def test_a_clock_behind_the_history_moves_no_date_back(folder, clock):
    folder.establish()
    before = folder.lastmods
    folder.page("a.html", "<p>Edited.</p>")
    assert folder.publish(SOURCE_DATE_EPOCH=clock) == {"a.html"}
    assert folder.lastmods["a.html"] >= before.pop("a.html")
    assert folder.lastmods.items() > before.items()


def test_a_placeholder_clock_does_not_date_a_new_site(folder):
    folder.build(SOURCE_DATE_EPOCH=315532800)
    assert min(folder.lastmods.values()) > "2025"


def test_one_build_from_the_far_future_does_not_fix_the_dates_there(folder):
    folder.establish(SOURCE_DATE_EPOCH=4_000_000_000)
    folder.publish()
    assert max(folder.lastmods.values()) < "2028"


def test_state_dir_keeps_itself_out_of_git(make):
    folder = make(Folder).pages("index")
    folder.git("init", "-q")
    folder.write(".cache/sitebeacon/notes.txt", "The owner's own file.")
    folder.build()
    folder.git("add", "-A")
    assert folder.git("ls-files", ".cache").split() == [".cache/sitebeacon/notes.txt"]
