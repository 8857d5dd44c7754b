"""Edits, builds, deploys and faults in any order: every change arrives, and then all is quiet."""

import contextlib
import os
import shlex
import tempfile
from pathlib import Path

from click.testing import CliRunner
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from sitebeacon.cli import main
from tests.support.projects import Folder
from tests.support.servers import Reply, hang_up

NAMES = st.sampled_from(["a.html", "b.html", "c.html"])


class Site(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = contextlib.ExitStack()
        scratch = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.site = self.stack.enter_context(Folder(scratch)).pages("index")
        self.stack.enter_context(contextlib.chdir(self.site.root))
        # Each page's version; None once it is gone.
        self.source, self.live, self.live_before = {}, {}, {}
        # What an engine may find when it follows up its latest notice of a page: the version
        # that was live then, or the one that the sending build went on to deploy.
        self.known = {}
        self.replays, self.manifests = [], []
        self.is_state_current = False

    def cli(self, *arguments):
        """In this process, for speed; the servers and the files are real."""
        self.site.env["SOURCE_DATE_EPOCH"] = str(int(self.site.env["SOURCE_DATE_EPOCH"]) + 60)
        env = dict.fromkeys(os.environ) | self.site.env
        result = CliRunner().invoke(main, arguments, env=env, catch_exceptions=False)
        self.announced = self.site.sent()
        self.known |= {path: self.live.get(path) for path in self.announced}
        return result

    @initialize()
    def go_live(self):
        self.publish("build", deploys=True)

    @rule(name=NAMES, version=st.sampled_from([None, 1, 2]))
    def edit(self, name, version):
        if version != self.source.get(name):
            self.source[name] = version
            if version:
                self.site.page(name, f"<p>Version {version} of {name}.</p>")
            else:
                self.site.delete(f"site/{name}")

    @rule(mode=st.sampled_from(["build", "after-deploy", "never"]), deploys=st.booleans())
    def publish(self, mode, deploys):
        assert self.cli(*self.site.command[1:], "--submit", mode).exit_code == 0
        self.is_state_current = True
        if deploys:
            self.site.deploy()
            self.manifests.append((self.site.output / "sitebeacon.json").read_bytes())
            self.live_before, self.live = self.live, dict(self.source)
            self.known |= {path: self.live.get(path) for path in self.announced}
        if deploys and mode == "after-deploy" and (result := self.cli("submit", "site")).exit_code:
            self.replays.append(shlex.split(result.stderr.rpartition("run: ")[2])[1:])

    @rule(name=NAMES, version=st.sampled_from([None, 1, 2]), is_cdn_slow=st.booleans())
    def publish_an_edit_and_revert_it(self, name, version, is_cdn_slow):
        """Against the manifest from before the edit, the revert looks like no change at all."""
        self.edit(name, version)
        self.publish("build", deploys=True)
        if is_cdn_slow:
            self.serve_a_stale_manifest()
        self.edit(name, self.live_before.get(name))
        self.publish("build", deploys=True)

    @rule()
    def lose_the_state(self):
        self.site.forget()
        self.is_state_current = False
        self.site.host.replies.clear()  # a stale copy and no state is the documented limit

    @precondition(lambda self: self.is_state_current and len(self.manifests) > 1)
    @rule()
    def serve_a_stale_manifest(self):
        self.site.host.replies["/sitebeacon.json"] = Reply(200, self.manifests[-2])

    @rule(reply=st.sampled_from([None, Reply(429), Reply(500), Reply(403), hang_up]))
    def set_the_engines_mood(self, reply):
        self.site.engine.reply = reply

    @rule()
    def refresh_the_cdn(self):
        self.site.host.replies.clear()

    def teardown(self):
        with self.stack:
            self.site.engine.reply = None
            self.site.host.replies.clear()
            self.publish("build", deploys=True)
            for replay in self.replays:
                assert self.cli(*replay).exit_code == 0
            self.publish("build", deploys=True)
            self.check()

    def check(self):
        for name, version in self.live.items():
            assert self.known.get(name) == version, f"a change to {name} was lost"
        for forgets in (False, True):
            if forgets:
                self.site.forget()
            self.site.engine.requests.clear()
            self.publish("build", deploys=True)
            assert self.site.engine.requests == []


Site.TestCase.settings = settings(max_examples=60, stateful_step_count=25)
TestSite = Site.TestCase
