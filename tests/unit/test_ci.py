"""Telling a production build from everything else, on each CI service."""

import json

import pytest

from sitebeacon.ci import environment
from sitebeacon.ci.services import SERVICES
from tests.support.projects import REPOSITORY, Folder

# For each service: its production build, then what a pull request or a preview adds to that.
BUILDS = {
    "Agola": ("AGOLA_GIT_REF=refs/heads/main", "AGOLA_PULL_REQUEST_ID=4"),
    "AppVeyor": ("APPVEYOR=True APPVEYOR_REPO_BRANCH=main", "APPVEYOR_PULL_REQUEST_NUMBER=4"),
    "AWS Amplify": ("AWS_APP_ID=d1 AWS_JOB_ID=01 AWS_BRANCH=main", "AWS_PULL_REQUEST_ID=4"),
    "AWS CodeBuild": (
        "CODEBUILD_BUILD_ARN=a CODEBUILD_WEBHOOK_HEAD_REF=refs/heads/main",
        "CODEBUILD_WEBHOOK_EVENT=PULL_REQUEST_UPDATED",
        "CODEBUILD_SOURCE_VERSION=pr/4",
    ),
    "Azure Pipelines": (
        "TF_BUILD=True BUILD_SOURCEBRANCH=refs/heads/main",
        "BUILD_REASON=PullRequest",
        "BUILD_REASON=ValidateShelveset",
        "BUILD_SOURCEBRANCH=refs/pull/4/merge",
    ),
    "Bamboo": (
        "bamboo_planKey=A bamboo_planRepository_1_branchName=main",
        "bamboo_repository_pr_key=4",
    ),
    "Bitbucket Pipelines": (
        "BITBUCKET_COMMIT=abc BITBUCKET_BRANCH=main",
        "BITBUCKET_PR_ID=4",
        "BITBUCKET_DEPLOYMENT_ENVIRONMENT=Staging",
    ),
    "Bitrise": ("BITRISE_IO=true BITRISE_GIT_BRANCH=main", "BITRISE_PULL_REQUEST=4"),
    "Buddy": (
        "BUDDY_WORKSPACE_ID=1 BUDDY_EXECUTION_BRANCH=main",
        "BUDDY_EXECUTION_PULL_REQUEST_ID=pull/4",
    ),
    "Buildkite": (
        "BUILDKITE=true BUILDKITE_PULL_REQUEST=false BUILDKITE_BRANCH=main",
        "BUILDKITE_PULL_REQUEST=4",
    ),
    "CircleCI": ("CIRCLECI=true CIRCLE_BRANCH=main", "CIRCLE_PR_NUMBER=4", "CIRCLE_BRANCH=pull/4"),
    "Cirrus CI": ("CIRRUS_CI=true CIRRUS_BRANCH=main", "CIRRUS_PR=4"),
    "Cloudflare Pages": ("CF_PAGES=1 CF_PAGES_BRANCH=main",),
    "Cloudflare Workers": ("WORKERS_CI=1 WORKERS_CI_BRANCH=main",),
    "Codefresh": ("CF_BUILD_ID=1 CF_BRANCH=main", "CF_PULL_REQUEST_NUMBER=4"),
    "Codeship": ("CI_NAME=codeship CI_BRANCH=main CI_PULL_REQUEST=false", "CI_PR_NUMBER=4"),
    "Drone": (
        "DRONE=true DRONE_BRANCH=main",
        "DRONE_BUILD_EVENT=pull_request",
        "DRONE_BUILD_EVENT=promote DRONE_PULL_REQUEST=4",
        "DRONE_DEPLOY_TO=staging",
    ),
    "Forgejo Actions": (
        "FORGEJO_ACTIONS=true GITEA_ACTIONS=true GITHUB_ACTIONS=true GITHUB_REF=refs/heads/main",
        "FORGEJO_EVENT_NAME=pull_request_target",
    ),
    "Gitea Actions": (
        "GITEA_ACTIONS=true GITHUB_ACTIONS=true GITHUB_REF=refs/heads/main",
        "GITHUB_EVENT_NAME=pull_request_comment",
    ),
    "GitHub Actions": (
        "GITHUB_ACTIONS=true GITHUB_EVENT_NAME=push GITHUB_REF=refs/heads/main PR_NUMBER=3",
        "GITHUB_EVENT_NAME=pull_request_target",
        "GITHUB_EVENT_NAME=pull_request_review",
        "GITHUB_EVENT_NAME=pull_request_review_comment",
        "GITHUB_EVENT_NAME=merge_group",
        "GITHUB_REF=refs/heads/gh-readonly-queue/main/pr-4-abc",
        "VERCEL=1 VERCEL_ENV=preview",
    ),
    "GitLab CI": (
        "GITLAB_CI=true CI_COMMIT_BRANCH=main CI_OPEN_MERGE_REQUESTS=a!4",
        "CI_MERGE_REQUEST_ID=4",
        "CI_EXTERNAL_PULL_REQUEST_IID=4",
        "CI_ENVIRONMENT_NAME=review/main",
    ),
    "GoCD": ("GO_PIPELINE_LABEL=1 GIT_BRANCH=main", "GO_SCM_SITE_PR_ID=4"),
    "Google Cloud Build": ("BUILDER_OUTPUT=/out BRANCH_NAME=main", "_PR_NUMBER=4"),
    "Harness": ("HARNESS_BUILD_ID=1 CI_COMMIT_BRANCH=main", "CI_BUILD_EVENT=pull_request"),
    "Jenkins": (
        "JENKINS_URL=x BUILD_ID=1 GIT_BRANCH=origin/main",
        "CHANGE_ID=4",
        "ghprbPullId=4",
        "gitlabMergeRequestId=4",
        "GERRIT_CHANGE_NUMBER=4",
    ),
    "Netlify": ("NETLIFY=true BRANCH=main", "CONTEXT=branch-deploy", "PULL_REQUEST=true"),
    "Prow": ("PROW_JOB_ID=1 PULL_BASE_REF=main", "PULL_NUMBER=4", "JOB_TYPE=batch"),
    "Read the Docs": ("READTHEDOCS=True", "READTHEDOCS_VERSION_TYPE=external"),
    "Render": ("RENDER=true RENDER_GIT_BRANCH=main IS_PULL_REQUEST=false", "IS_PULL_REQUEST=true"),
    "Screwdriver": ("SCREWDRIVER=true GIT_BRANCH=origin/main", "SD_PULL_REQUEST=4"),
    "Scrutinizer": ("SCRUTINIZER=true SCRUTINIZER_BRANCH=main", "SCRUTINIZER_PR_NUMBER=4"),
    "Semaphore": (
        "SEMAPHORE=true SEMAPHORE_GIT_BRANCH=main",
        "SEMAPHORE_GIT_REF_TYPE=pull-request",
        "SEMAPHORE_GIT_PR_NUMBER=4",
    ),
    "SourceHut": ("CI_NAME=sourcehut GIT_REF=refs/heads/main", "PATCHSET_ID=4"),
    "TeamCity": ("TEAMCITY_VERSION=2026.1 BRANCH_NAME=main", "BRANCH_NAME=pull/4"),
    "Travis CI": ("TRAVIS=true TRAVIS_BRANCH=main", "TRAVIS_PULL_REQUEST=4"),
    "Vela": ("VELA=true VELA_BUILD_BRANCH=main", "VELA_BUILD_EVENT=pull_request"),
    "Vercel": ("VERCEL=1 VERCEL_GIT_COMMIT_REF=main", "VERCEL_ENV=preview"),
    "Woodpecker": (
        "CI=woodpecker CI_COMMIT_BRANCH=main",
        "CI_PIPELINE_EVENT=pull_request",
        "CI_PIPELINE_EVENT=pull_request_closed",
        "CI_PIPELINE_EVENT=pull_request_metadata",
        "CI_PIPELINE_DEPLOY_TARGET=preview",
    ),
    "CI": (
        "CI=true BRANCH_NAME=main PR_TOKEN=x EXPR=1 ACME_PULL_REQUEST=false ACME_PR_NUMBER=0",
        "CHANGE_ID=4",
        "ACME_PULL_REQUEST=4",
        "ACME_PR_NUMBER=4",
        "ACME_MERGE_REQUEST_IID=4",
        "acme_pullrequestid=4",
        "ACME_EVENT=pull_request.update",
        "ACME_REF=refs/merge-requests/4/head",
    ),
}


def judge(line, branch=None, site=None):
    return environment.judge(dict(pair.split("=") for pair in line.split()), branch, site)


def outcome(verdict):
    return "sends" if verdict.is_production else "branch" if verdict.is_other_branch else "refuses"


def test_every_service_is_tested_and_in_the_manual():
    names = {service.name for service in SERVICES}
    page = " ".join((REPOSITORY / "docs" / "ci.md").read_text(encoding="utf-8").split())
    assert names == set(BUILDS) - {"CI"}
    assert [name for name in names if name not in page] == []


@pytest.mark.parametrize("name", BUILDS)
def test_a_sign_of_a_pull_request_or_preview_outranks_the_branch(name):
    production, *signs = BUILDS[name]
    assert outcome(judge(production)) == "sends"
    assert judge(production).why.startswith(name)
    for sign in signs:
        for setting in (None, "main", "other"):
            assert outcome(judge(f"{production} {sign}", setting)) == "refuses", sign


@pytest.mark.parametrize("name", [name for name in BUILDS if name != "Read the Docs"])
@pytest.mark.parametrize("branch", ["topic", "off"])
def test_another_branch_sends_only_when_the_setting_names_it(name, branch):
    line = BUILDS[name][0].replace("main", branch)
    assert outcome(judge(line)) == "branch"
    assert outcome(judge(line, branch)) == "sends"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("CI=true", "sends"),
        ("CI=true TEAMCITY_VERSION=2026.1", "sends"),
        ("GITHUB_ACTIONS=true GITHUB_REF_NAME=master", "sends"),
        ("GITHUB_ACTIONS=true GITHUB_REF=refs/tags/v1", "sends"),
        ("GITHUB_ACTIONS=true GITHUB_EVENT_NAME=schedule GITHUB_REF=refs/heads/trunk", "sends"),
        ("GITLAB_CI=true CI_COMMIT_BRANCH=trunk CI_DEFAULT_BRANCH=trunk", "sends"),
        ("GITLAB_CI=true CI_COMMIT_BRANCH=main CI_DEFAULT_BRANCH=trunk", "branch"),
        ("GITLAB_CI=true CI_COMMIT_TAG=v1 CI_COMMIT_REF_NAME=v1", "sends"),
        ("NETLIFY=true CONTEXT=production BRANCH=live PULL_REQUEST=false", "sends"),
        ("VERCEL=1 VERCEL_ENV=production VERCEL_GIT_PULL_REQUEST_ID=4", "sends"),
        ("VERCEL=1 VERCEL_GIT_PULL_REQUEST_ID=4", "refuses"),
        ("CF_PAGES=1 CF_PAGES_BRANCH=topic GITLAB_CI=true CI_MERGE_REQUEST_ID=4", "refuses"),
    ],
)
def test_tags_stages_and_default_branches(line, expected):
    assert outcome(judge(line)) == expected


@pytest.mark.parametrize(
    "line",
    [
        "",
        "CI=false BRANCH=main",
        "JENKINS_URL=https://ci.example.org/ JENKINS_USER_ID=me GIT_BRANCH=main",
        "HUDSON_URL=https://ci.example.org/",
        "AWS_APP_ID=d1 AWS_BRANCH=main",
        "RENDER=gpu SEMAPHORE=4 DRONE=/usr/bin/drone NETLIFY=token VERCEL=token",
        "PR_NUMBER=4",
        # These two could be pull requests, and say nothing either way.
        "TEAMCITY_VERSION=2026.1",
        "CODEBUILD_BUILD_ARN=a",
    ],
)
def test_outside_ci(line):
    assert judge(line) is None


def test_a_pull_request_that_starts_from_the_production_branch_on_circleci():
    line = "CIRCLECI=true CIRCLE_PULL_REQUEST=https://example.org/pull/4 CIRCLE_BRANCH="
    assert outcome(judge(line + "main")) == "refuses"
    assert "if main is production, set production_branch" in judge(line + "main").why
    assert outcome(judge(line + "main", "main")) == "sends"
    assert outcome(judge(line + "topic", "main")) == "refuses"


@pytest.mark.parametrize(
    ("built", "site", "expected"),
    [
        ("/en/stable/", "https://docs.example.org/en/stable/", "sends"),
        ("/en/stable/", "https://example.org/docs/en/stable/fr/", "sends"),
        ("/", "https://docs.example.org/", "sends"),
        ("/en/dev/", "https://docs.example.org/en/stable/", "refuses"),
        ("/de/stable/", "https://docs.example.org/en/stable/", "refuses"),
        ("/en/1.0", "https://docs.example.org/en/1.0.1/", "refuses"),
        ("/en/dev/", "https://docs.example.org/", "refuses"),
    ],
)
def test_read_the_docs_sends_only_for_the_version_that_it_builds(built, site, expected):
    line = f"READTHEDOCS=True READTHEDOCS_CANONICAL_URL=https://x.readthedocs.io{built}"
    verdict = judge(line, site=site)
    assert outcome(verdict) == expected
    assert verdict.is_production or f"{built}, but site_url is {site}" in verdict.why


def test_a_rebuild_that_calls_its_commit_head_names_none():
    assert judge("BUILDKITE=true BUILDKITE_COMMIT=HEAD").commit is None
    assert judge("BUILDKITE=true BUILDKITE_COMMIT=abc").commit == "abc"


@pytest.fixture
def github(tmp_path):
    def judge_event(name, event, branch=None, ref="refs/heads/main"):
        if isinstance(event, dict):
            repository = {"default_branch": "main", "full_name": "us/site"}
            event = json.dumps({"repository": repository, **event}).encode()
        (tmp_path / "event.json").write_bytes(event)
        variables = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
            "GITHUB_REF": ref,
            "GITHUB_SHA": "tip",
        }
        return environment.judge(variables, branch)

    return judge_event


def run(**fields):
    usual = {"event": "push", "head_branch": "main", "head_repository": {"full_name": "us/site"}}
    return "workflow_run", {"workflow_run": usual | fields}


def deployed(name, state="success", **fields):
    deployment = {"environment": name, "ref": "abc", "sha": "abc", **fields}
    return "deployment_status", {"deployment": deployment, "deployment_status": {"state": state}}


def from_vercel(name):
    payload = {"environment": name, "git": {"sha": "abc"}}
    return "repository_dispatch", {"action": "vercel.deployment.success", "client_payload": payload}


EVENTS = {
    "sends": [
        run(),
        run(pull_requests=[{"number": 4}]),  # A pull request starts from main.
        run(event="release", head_branch="v1"),
        run(event="dynamic", head_branch="gh-pages", path="dynamic/pages/pages-build-deployment"),
        deployed("Production"),
        deployed("Production \N{EN DASH} preview-tools"),
        deployed("site (Production)"),
        deployed("github-pages", ref="gh-pages"),
        deployed("docs", production_environment=True),
        from_vercel("production"),
        ("issue_comment", {"issue": {"number": 4}}),
        ("check_suite", {"check_suite": {"head_branch": "main", "pull_requests": []}}),
        ("status", {"branches": [{"name": "topic"}, {"name": "main"}]}),
        ("workflow_dispatch", {"inputs": {"pr": "", "reason": "typo"}}),
        ("push", b"not JSON"),
    ],
    "branch": [
        run(head_branch="topic"),
        ("check_run", {"check_run": {"check_suite": {"head_branch": "topic"}}}),
        ("status", {"branches": [{"name": "topic"}]}),
    ],
    "refuses": [
        run(event="pull_request"),
        run(event="pull_request_target"),
        run(event="merge_group"),
        run(event="issue_comment"),
        run(event="workflow_run"),
        run(head_repository={"full_name": "them/site"}),
        run(head_branch=None),
        deployed("Preview", ref="main"),
        deployed("Preview \N{EN DASH} production-docs"),
        deployed("live-docs (Preview)"),
        deployed("pre-production"),
        deployed("pr-4"),
        deployed("production", transient_environment=True),
        deployed("production", ref="refs/pull/4/merge"),
        deployed("production", state="failure"),
        deployed("production", state="pending"),
        ("deployment", {"deployment": {"environment": "staging", "ref": "main"}}),
        from_vercel("preview"),
        ("issue_comment", {"issue": {"pull_request": {"url": "x"}}}),
        ("a_future_event", {"pull_request": {"number": 4}}),
        ("check_suite", {"check_suite": {"head_branch": None}}),
        ("check_suite", {"check_suite": {"head_branch": "main", "pull_requests": [{"id": 4}]}}),
        ("status", {"branches": []}),
        ("status", {"branches": 4}),
        ("workflow_dispatch", {"inputs": {"pr-number": 4}}),
        ("workflow_dispatch", {"inputs": {"ref": "refs/pull/4/head"}}),
        ("repository_dispatch", {"client_payload": {"pull_request": {"number": 4}}}),
        ("workflow_run", b"[1]"),
        ("deployment_status", b""),
        ("issue_comment", b"[" * 2000),
    ],
}


@pytest.mark.parametrize("expected", EVENTS)
def test_the_event_file_outranks_github_ref(github, expected):
    assert [each for each in EVENTS[expected] if outcome(github(*each)) != expected] == []


@pytest.mark.parametrize("event", [deployed("Production"), from_vercel("production")])
def test_a_production_deployment_names_its_own_commit(github, event):
    verdict = github(*event, "main", ref="")
    assert (verdict.is_production, verdict.commit) == (True, "abc")


def test_the_setting_settles_a_chain_of_workflows_but_not_a_pull_request(github):
    assert outcome(github(*run(event="workflow_run"), "main")) == "sends"
    assert outcome(github(*run(event="pull_request"), "main")) == "refuses"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_production_branch_is_the_setting_or_else_what_github_says(github, encoding):
    event = '{"repository":\r\n{"default_branch": "trunk"}}'.encode(encoding)
    assert github("push", event, ref="refs/heads/trunk").is_production
    assert github("push", event).why.endswith("the branch main, and production_branch is trunk")
    assert github("push", event, "docs", ref="refs/heads/docs").is_production


def test_a_build_of_another_version_on_read_the_docs_sends_nothing_and_says_why(make):
    stable = make(Folder, base="en/stable/").pages("index", "a")
    stable.establish()
    stable.page("a.html", "<p>Not released yet.</p>")
    stable.env["READTHEDOCS"] = "True"
    stable.forget()
    run = stable.build(READTHEDOCS_CANONICAL_URL=f"{stable.host.url}en/dev/")
    assert f"en/dev/, but site_url is {stable.url}" in run.log
    assert stable.sent() == set()
    assert stable.publish(READTHEDOCS_CANONICAL_URL=stable.url) == {"a.html"}
