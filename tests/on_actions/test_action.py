"""The composite action, under act. conftest.py names the stand-ins."""

import json
import shlex

import pytest

from tests.support.projects import MkDocs
from tests.support.servers import Reply

ACTION = "OWNER/sitebeacon/plugins/github-action@v2.0.0"
COUNTS = ("added", "changed", "removed", "sent", "pending")


@pytest.fixture
def run_job(act, tmp_path):
    """Runs the steps as one job, and gives its log and what each step with an id did."""

    def run(project, *steps, **inputs):
        keep = {
            "env": {"STEPS": "${{ toJSON(steps) }}", "KEPT": str(tmp_path)},
            "run": 'echo "$STEPS" > "$KEPT/steps.json"\n'
            'find "$RUNNER_TEMP" -name "sitebeacon-reports-*" -exec cp -r {} "$KEPT" ";"',
        }
        job = {
            "runs-on": "ubuntu-latest",
            "env": {"INDEXNOW_KEY": "${{ secrets.INDEXNOW_KEY }}"},
            "steps": [{"uses": "actions/checkout@v7"}, *steps, keep],
        }
        workflow = {"on": "push", "jobs": {"test": job}}
        project.write(".github/workflows/test.yml", json.dumps(workflow))
        log = act(project, payload={"ref": "refs/heads/main", **inputs}).log
        return log, json.loads((tmp_path / "steps.json").read_bytes())

    return run


def step(name, command, args, directory="."):
    inputs = {"command": command, "args": args, "working-directory": directory}
    return {"id": name, "uses": ACTION, "with": inputs, "continue-on-error": True}


def counts(result):
    numbers = {name: int(result["outputs"][name]) for name in COUNTS}
    return result["outcome"], {name: number for name, number in numbers.items() if number}


def test_each_command_in_a_job_with_no_python(folder, run_job, tmp_path):
    folder.establish()
    folder.page("a.html", "<p>New words.</p>")
    folder.page("c.html")
    folder.forget()
    build = f"site --site-url {folder.url} --state-dir 'my state'"
    deploy = 'cp -r site/. "$LIVE"'
    log, steps = run_job(
        folder,
        step("build", "build", f"{build} --submit after-deploy"),
        step("early", "submit", "site --state-dir 'my state'"),
        {"run": deploy},
        step("submit", "submit", "site --state-dir 'my state'"),
        {"run": "rm site/b.html; ! command -v sitebeacon"},
        step(
            "publish",
            "publish",
            shlex.join(["--", "sh", "-c", f"sitebeacon build {build} && {deploy}"]),
        ),
        step("failed", "publish", "-- false"),
    )
    changes = {"added": 1, "changed": 1}
    assert counts(steps["build"]) == ("success", changes | {"pending": 2}), log
    assert steps["early"]["outcome"] == "failure"
    assert counts(steps["submit"]) == ("success", changes | {"sent": 2}), log
    assert counts(steps["publish"]) == ("success", {"removed": 1, "sent": 1}), log
    assert counts(steps["failed"]) == ("failure", {}), log
    assert folder.sent() == {"a.html", "b.html", "c.html"}
    report = tmp_path.joinpath(*steps["publish"]["outputs"]["report"].split("/")[-2:])
    assert [row["url"] for row in json.loads(report.read_bytes())["urls"]] == [
        f"{folder.url}b.html"
    ]


def test_a_plugin_under_publish_uses_the_jobs_own_python(make, run_job):
    docs = make(MkDocs).configure().pages("index", "a", "b")
    docs.establish()
    docs.append("docs/a.md", "More.\n")
    docs.write("deploy", 'test "$(command -v python)" = "$JOB_PYTHON/python" || exit 9\n')
    docs.append("deploy", 'test "$(command -v sitebeacon)" = "$JOB_SCRIPTS/sitebeacon" || exit 9\n')
    docs.append("deploy", 'mkdocs build && cp -r site/. "$LIVE"\n')
    # The action's own copy must not import what the job puts on its path.
    docs.write("docs/modules/click.py", "raise SystemExit('the wrong click')")
    shadowed = {"env": {"PYTHONPATH": "docs/modules"}}
    log, steps = run_job(
        docs,
        {"uses": "actions/setup-python@v7"},
        step("publish", "publish", "-- env -u PYTHONPATH sh deploy") | shadowed,
    )
    assert counts(steps["publish"]) == ("success", {"changed": 1, "sent": 1}), log
    assert docs.sent() == {"a/"}


def test_the_next_run_sends_what_the_engine_refused(folder, run_job):
    folder.establish()
    folder.forget()
    folder.page("a.html", "<p>Edited.</p>")
    line = f"sitebeacon build site --site-url {folder.url} && cp -r site/. {folder.host.root}"
    for reply, outcome in ((Reply(503), "failure"), (None, "success")):
        folder.engine.reply = reply
        folder.next_day()
        _, steps = run_job(folder, step("it", "publish", f"-- sh -c '{line}'"))
        assert steps["it"]["outcome"] == outcome
    assert folder.sent() == {"a.html"}


def test_inputs_are_data(folder, run_job, tmp_path):
    mark = tmp_path / "ran"
    words = [f"$(touch${{IFS}}{mark})", f"`>{mark}`", ";", "touch", str(mark), "&&", "$HOME", "*"]
    odd_folder = "a \"b\" 'c' $(touch ran); d"
    folder.write(f"{odd_folder}/show", f'printf "%s\\n" "$@" > {tmp_path}/words')
    log, steps = run_job(
        folder,
        step("words", "publish", "${{ github.event.args }}", "${{ github.event.folder }}"),
        step("command", "${{ github.event.command }}", ""),
        step("quote", "build", "${{ github.event.quote }}"),
        args="-- sh show\n" + " ".join(words),
        folder=odd_folder,
        command=f'build"; touch {mark}; "\n::set-output name=sent::99',
        quote=f"'; touch {mark} #",
    )
    assert (tmp_path / "words").read_text(encoding="utf-8").splitlines() == words, log
    assert not mark.exists()
    assert steps["command"]["outcome"] == steps["quote"]["outcome"] == "failure"
    assert not steps["command"]["outputs"].get("sent")
    assert "The input 'command' cannot be" in log
    assert "The input 'args' cannot be split into words" in log
