"""The recipes in docs/deploying.md, as they are printed. conftest.py names the stand-ins."""

import re
import shutil
import subprocess

import pytest

from tests.support.projects import REPOSITORY, MkDocs
from tests.support.servers import Reply

PAGES = [(REPOSITORY / "docs" / name).read_text("utf-8") for name in ("deploying.md", "moving.md")]
EVERY_RECIPE = re.findall(r"```yaml\n# (\S+)\n(.*?)```", "".join(PAGES), re.DOTALL)
RECIPES = dict(EVERY_RECIPE)
WORKFLOWS = [name for name in RECIPES if name.startswith(".github")]
SCHEMAS = {".github": "github-workflows", ".gitlab-ci.yml": "gitlab-ci"}


def follow(project, recipe):
    name = f".github/workflows/{recipe}.yml"
    project.write(name, RECIPES[name].replace("https://example.org/", project.url).encode())
    project.write("requirements.txt", "mkdocs\nsitebeacon\n")


@pytest.fixture
def docs(make):
    docs = make(MkDocs).configure().pages("index", "a", "b")
    docs.establish()
    docs.append("docs/a.md", "More.\n")
    docs.forget()
    shutil.rmtree(docs.output)
    return docs


def watch_the_live_page(project, file):
    """The page as an engine would find it, each time that the engine accepts a request."""
    seen = []

    def crawl(request):
        seen.append((project.host.root / file).read_text(encoding="utf-8"))
        project.engine.respond(request)

    project.engine.reply = crawl
    return seen


@pytest.mark.parametrize(("name", "text"), EVERY_RECIPE, ids=[name for name, _ in EVERY_RECIPE])
def test_a_recipe_fits_its_services_schema(folder, name, text):
    folder.write(name, text.encode())
    schema = f"vendor.{SCHEMAS[name.partition('/')[0]]}"
    assert "ok" in folder.run("check_jsonschema", "--builtin-schema", schema, name).stdout


def test_the_workflows_pass_actionlint(folder, require):
    """The action is linted as a local one, so that its file and its inputs are checked too."""
    require(shutil.which("actionlint"), "actionlint")
    shutil.copytree(REPOSITORY / "plugins" / "github-action", folder.root / "action")
    folder.git("init", "-q")
    for name in WORKFLOWS:
        folder.write(name, re.sub(r"OWNER/\S+", "./action", RECIPES[name]).encode())
    lint = subprocess.run(["actionlint"], cwd=folder.root, capture_output=True, check=False)
    assert len(WORKFLOWS) == 4
    assert (lint.returncode, lint.stdout + lint.stderr) == (0, b"")


def test_pages_from_a_branch(docs, act):
    remote = docs.root.with_name("remote.git")
    docs.git("init", "-q", "--bare", remote)
    hook = remote / "hooks" / "post-receive"
    hook.write_text('#!/bin/sh\ngit archive gh-pages | tar -x -C "$LIVE"\n', encoding="utf-8")
    hook.chmod(0o755)
    docs.git("init", "-q", "-b", "main")
    docs.git("commit", "-q", "--allow-empty", "-m", "Start")
    docs.git("remote", "add", "origin", remote)
    follow(docs, "branch")
    seen = watch_the_live_page(docs, "a/index.html")
    act(docs)
    assert docs.sent() == {"a/"}
    assert ["More." in page for page in seen] == [True]


def test_pages_from_an_artifact(docs, act):
    follow(docs, "artifact")
    seen = watch_the_live_page(docs, "a/index.html")
    act(docs)
    assert docs.sent() == {"a/"}
    assert ["More." in page for page in seen] == [True]


def test_the_next_push_sends_what_the_engine_refused(docs, act):
    follow(docs, "artifact")
    docs.engine.reply = Reply(503)
    with pytest.raises(AssertionError, match="the engine is in trouble"):  # The job fails.
        act(docs)
    docs.engine.reply = None
    docs.next_day()
    act(docs)
    assert docs.sent() == {"a/"}


def test_a_deployment_that_the_host_built(folder, act):
    folder.establish()
    folder.page("a.html", "<p>New words.</p>")
    commit = "5f" * 20
    vercel = {"VERCEL": 1, "VERCEL_ENV": "production", "VERCEL_GIT_COMMIT_SHA": commit}
    assert folder.publish(SITEBEACON_SUBMIT="after-deploy", **vercel) == set()
    follow(folder, "deployed")

    def announce(environment, sha):
        deployment = {"environment": environment, "ref": sha, "sha": sha}
        event = {"deployment": deployment, "deployment_status": {"state": "success"}}
        return act(folder, "deployment_status", event).log

    assert "sitebeacon:" not in announce("Preview", "e1" * 20)
    assert folder.sent() == set()
    announce("Production", commit)
    assert folder.sent() == {"a.html"}


def test_a_pull_request_that_breaks_a_url_fails_without_a_key(docs, act):
    docs.delete("docs/b.md")
    follow(docs, "urls")
    with pytest.raises(AssertionError, match="1 URL will stop working"):  # The job fails.
        act(docs, "pull_request", {"pull_request": {"number": 1, "head": {"ref": "fork"}}})
    assert docs.sent() == set()
