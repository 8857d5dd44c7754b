"""Random histories of edits, builds, deploys and faults, judged by what an engine ends up seeing.

The judge knows nothing of the product. It reads the host's files, the engine's requests and exit
statuses. Commands run in this process for speed; the servers and the files are real.
"""

import collections
import contextlib
import dataclasses
import json
import os
import random
import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import parse_qs

from click.testing import CliRunner

from sitebeacon.cli import main
from tests.support.projects import KEY, TODAY, document
from tests.support.servers import Engine, Host, Reply

PAGES = ("a.html", "b.html", "c.html")
ENGINE_FAULTS = ("engine refuses", "reply lost")
HOST_FAULTS = ("stale manifest", "manifest unreadable", "host down", "maintenance page")

# The cases in "Where the promise ends", in docs/delivery.md.
NEVER_SUBMITTED = "submit was never run"
MISSED_DEPLOY = "a build could not see a deploy that its machine did not know"
ROLLBACK = "a rollback that the next build's machine did not know"


@dataclasses.dataclass
class Deploy:
    folder: Path
    machine: str
    commit: str
    known_to: set[str]
    """The machines whose state_dir has all that engines were told about this deploy."""


@dataclasses.dataclass
class Outcome:
    steps: list[str]
    faults: set[str]
    limits: set[str]
    """The documented limits that the history met."""
    sent: int
    needless: list[str]
    lost: set[str]
    lost_after_remedy: set[str]


class World:
    """A host and an engine, reused from one history to the next."""

    def __init__(self, root):
        self.root, self.host, self.engine = root, Host(root / "nothing"), Engine()
        self.start = None

    def close(self):
        self.host.close()
        self.engine.close()

    def play(self, seed):
        if self.start is None:
            self.start = History(self, self.root / "start", None).go_live()
        folder = self.root / "history"
        shutil.rmtree(folder, ignore_errors=True)
        return History(self, folder, random.Random(seed)).play()


class History:
    def __init__(self, world, folder, chance):
        self.host, self.engine, self.start = world.host, world.engine, world.start
        self.folder, self.chance = folder, chance
        self.source = {"a.html": 1, "b.html": 1, "c.html": None}
        self.time, self.builds = TODAY + (0 if chance is None else 3600), 0
        self.deploys, self.withdrawn, self.delayed, self.replays = [], [], [], []
        self.steps, self.faults, self.limits = [], set(), set()
        self.view, self.outdated, self.notified = {}, set(), []
        self.sent, self.needless = 0, []
        self.machines, self.last_machine = [], None
        self.host.requests.clear()
        self.engine.requests.clear()
        self.set_faults()

    # The host and the engine.

    def live(self, page):
        file = self.host.root / page
        return file.read_bytes() if file.exists() else None

    def serve(self, deploy):
        before = {page: self.live(page) for page in PAGES}
        self.host.root = deploy.folder
        self.outdated |= {page for page in PAGES if self.live(page) != before[page]}

    def crawl(self):
        """The engine follows up its notices. A build's are followed up after its deploy."""
        for page in self.notified:
            self.sent += 1
            if page not in self.outdated:
                self.needless.append(page)
            self.outdated.discard(page)
            self.view[page] = self.live(page)
        self.notified = []

    def set_faults(self, *faults):
        def answer(request):
            if "engine refuses" in faults:
                return Reply(429)(request)
            sent = json.loads(request.body)["urlList"] if request.body else None
            for url in sent or parse_qs(request.path.partition("?")[2])["url"]:
                self.notified.append(url.removeprefix(self.host.url) or "index.html")
            return Reply(504 if "reply lost" in faults else 200)(request)

        self.faults.update(faults)
        self.engine.reply, replies = answer, self.host.replies
        replies.clear()
        if "stale manifest" in faults:
            old = self.deploys[-2:][0].folder / "sitebeacon.json"
            replies["/sitebeacon.json"] = Reply(200, old.read_bytes())
        if "manifest unreadable" in faults:
            replies["/sitebeacon.json"] = Reply(503)
        if "host down" in faults:
            replies["*"] = Reply(503)
        if "maintenance page" in faults:
            replies["*"] = Reply(200, b"<html><title>Back soon</title>")

    # The owner's commands.

    def run(self, machine, commit, *arguments):
        self.time += 60
        env = dict.fromkeys(os.environ) | {
            "INDEXNOW_KEY": KEY,
            "SITEBEACON_ENDPOINT": self.engine.endpoint,
            "SITEBEACON_STATE_DIR": str(self.folder / machine),
            "SITEBEACON_MAX_WAIT": "0",
            "SOURCE_DATE_EPOCH": str(self.time),
        }
        if machine != "laptop":
            env |= {"GITHUB_ACTIONS": "true", "GITHUB_SHA": commit}
        result = CliRunner().invoke(main, map(str, arguments), env=env, catch_exceptions=False)
        self.steps.append(f"    {result.output.strip()}")
        return result

    def build(self, machine, mode):
        self.builds += 1
        folder, commit = self.folder / f"out-{self.builds}", f"{self.time:x}"
        folder.mkdir(parents=True)
        for page, version in (self.source | {"index.html": 1}).items():
            if version:
                text = document(page, f"<p>Version {version} of {page}.</p>")
                (folder / page).write_text(text, encoding="utf-8")
        command = ("build", folder, "--site-url", self.host.url, "--submit", mode)
        assert self.run(machine, commit, *command).exit_code == 0, self.steps
        return Deploy(folder, machine, commit, {machine})

    def submit(self, deploy, machine, *, by_url):
        self.steps.append(f"submit {deploy.folder.name} on {machine}, by URL: {by_url}")
        target = [self.host.url] if by_url else [deploy.folder]
        if by_url and "laptop" not in (machine, deploy.machine):
            target += ["--commit", deploy.commit]
        result = self.run(machine, deploy.commit, "submit", *target)
        if self.notified:
            self.deploys[-1].known_to &= {machine}
            self.deploys[-1].known_to |= {machine} & {self.deploys[-1].machine}
        self.crawl()
        # The owner runs the printed command, unless the same machine will build again anyway.
        if result.exit_code and not machine == deploy.machine == self.last_machine:
            self.replays.append(shlex.split(re.search("run: sitebeacon (.*)", result.output)[1]))

    def new_machine(self):
        return f"new-{len(self.steps)}"

    # The histories.

    def go_live(self):
        for machine in ("ci", "ci", "laptop"):  # The first deploy only publishes the key.
            deploy = self.build(machine, "build")
            self.serve(deploy)
        self.crawl()
        return deploy

    def play(self):
        chance = self.chance
        for machine in ("ci", "laptop"):
            shutil.copytree(self.start.folder.parent / machine, self.folder / machine)
        self.deploys = [dataclasses.replace(self.start, known_to={"ci", "laptop"})]
        self.host.root = self.start.folder
        self.view = {page: self.live(page) for page in PAGES}
        self.machines = chance.choice([["ci"], ["laptop"], ["new"], ["ci", "laptop", "new"]])
        self.last_machine = chance.choice(self.machines)
        fault_rate = chance.choice([0, 0.2, 0.4])
        for _ in range(chance.randint(2, 5)):
            machine = chance.choice(self.machines)
            self.step(self.new_machine() if machine == "new" else machine, fault_rate)
        return self.recover()

    def step(self, machine, fault_rate):
        chance = self.chance

        def befalls(fault):
            happens = chance.random() < fault_rate
            self.faults.update([fault] * happens)
            return happens

        def trouble():
            kinds = (ENGINE_FAULTS, HOST_FAULTS)
            faults = [chance.choice(kind) for kind in kinds if chance.random() < fault_rate]
            self.set_faults(*faults)
            self.steps += [f"fault: {fault}" for fault in faults]
            return faults

        for page in chance.sample(PAGES, chance.randint(1, 2)):
            self.source[page] = chance.choice([None, 1, 2])
        mode = chance.choice(["build", "after-deploy", "never"])
        is_trial = machine == "laptop" and mode != "build" and chance.random() < 0.3
        is_deployed = not is_trial and not befalls("failed deploy")
        is_blind = not set(trouble()).isdisjoint(HOST_FAULTS)
        self.steps.append(f"build {self.source} on {machine}, {mode}, deployed: {is_deployed}")
        deploy = self.build(machine, mode)
        self.after_build(deploy, is_deployed, is_blind)

        trouble()
        while self.delayed and chance.random() < 0.5:
            late, submitter, by_url = self.delayed.pop(0)
            self.submit(late, submitter, by_url=by_url)
        if is_deployed and mode != "build":
            self.after_deploy(deploy, mode, befalls)
        if len(self.deploys) > 1 and chance.random() < 0.3 and befalls("rollback"):
            self.steps.append("roll back")
            self.withdrawn.append(self.deploys.pop())
            self.deploys[-1].known_to = set(self.withdrawn[-1].known_to)
            self.serve(self.deploys[-1])

    def after_build(self, deploy, is_deployed, is_blind):
        is_informed = deploy.machine in self.deploys[-1].known_to
        if is_deployed:
            if is_blind and not is_informed:
                self.limits.add(MISSED_DEPLOY)
            if self.withdrawn and not all(deploy.machine in w.known_to for w in self.withdrawn):
                self.limits.add(ROLLBACK)
            self.deploys.append(deploy)
            self.serve(deploy)
        elif self.notified:
            self.deploys[-1].known_to &= {deploy.machine}
        self.crawl()

    def after_deploy(self, deploy, mode, befalls):
        chance, machine = self.chance, deploy.machine
        by_url = chance.random() < 0.5
        submitter = self.new_machine() if by_url and chance.random() < 0.5 else machine
        # The manual says that these two send some URLs twice, so they count as faults.
        if machine == "laptop" != submitter and not befalls("laptop's build submitted elsewhere"):
            submitter = machine
        if mode == "never":
            is_remembered = self.machines == [submitter] and chance.random() < 0.5
            if not (is_remembered or befalls("submit after never, forgotten by the next build")):
                return
        if befalls("delayed submit"):
            self.delayed.append((deploy, submitter, by_url))
        elif chance.random() < 0.5 and befalls("forgotten submit"):
            if mode == "after-deploy" and not machine == self.last_machine == "laptop":
                self.limits.add(NEVER_SUBMITTED)
        else:
            self.submit(deploy, submitter, by_url=by_url)

    def recover(self):
        """Stop the faults, finish what was put off, and deploy twice."""
        self.set_faults()
        self.steps.append("the faults stop")
        for late, submitter, by_url in self.delayed:
            self.submit(late, submitter, by_url=by_url)
        for _ in range(2):
            machine = self.new_machine() if self.last_machine == "new" else self.last_machine
            self.after_build(self.build(machine, "build"), is_deployed=True, is_blind=False)
        for replay in self.replays:
            self.command(replay)
        lost, sent, needless = self.lost(), self.sent, list(self.needless)
        if lost and NEVER_SUBMITTED in self.limits:
            self.command(["submit", self.host.url, "--since", "1d"])
        if lost and self.limits - {NEVER_SUBMITTED}:
            for deploy in (*self.deploys, *self.withdrawn):
                self.command(["submit", self.host.url, "--replaces", deploy.folder])
        return Outcome(self.steps, self.faults, self.limits, sent, needless, lost, self.lost())

    def command(self, arguments):
        self.steps.append(shlex.join(map(str, arguments)))
        result = self.run(self.new_machine(), self.deploys[-1].commit, *arguments)
        assert result.exit_code == 0, self.steps
        self.crawl()

    def lost(self):
        return {page for page in PAGES if self.view[page] != self.live(page)}


def complaint(outcome):
    """Say which promise a history broke, if any."""
    if outcome.lost and not outcome.limits:
        return f"lost {outcome.lost}"
    if outcome.lost_after_remedy:
        return f"the manual's remedy did not mend {outcome.lost_after_remedy}"
    if outcome.needless and not outcome.faults:
        return f"sent {outcome.needless} needlessly"
    return None


def tally(root, seeds):
    """Play each seed. Gives the counts, and a line or more for each broken promise."""
    counts, broken = collections.Counter(), []
    with contextlib.closing(World(root)) as world, contextlib.chdir(root):
        for seed in seeds:
            outcome = world.play(seed)
            kind = "with faults" if outcome.faults else "without faults"
            counts.update([kind, *outcome.faults])
            counts.update({f"sent {kind}": outcome.sent, f"needless {kind}": len(outcome.needless)})
            counts["met a limit"] += bool(outcome.limits)
            counts["lost at a limit"] += bool(outcome.lost and outcome.limits)
            if why := complaint(outcome):
                broken.append("\n".join([f"seed {seed}: {why}", *outcome.steps]))
    return counts, broken
