"""Telling production from everything else."""

import pytest

from sitebeacon.ci import environment, policy
from sitebeacon.ci.policy import Invocation
from sitebeacon.settings import Settings

PRODUCTION = """
CI=true
GITHUB_ACTIONS=true GITHUB_EVENT_NAME=push GITHUB_REF=refs/heads/main
GITHUB_ACTIONS=true GITHUB_REF_NAME=master
GITHUB_ACTIONS=true GITHUB_REF=refs/tags/v1
GITHUB_ACTIONS=true GITHUB_EVENT_NAME=schedule GITHUB_REF_NAME=trunk
GITLAB_CI=true CI_COMMIT_BRANCH=trunk CI_DEFAULT_BRANCH=trunk
GITLAB_CI=true CI_COMMIT_TAG=v1 CI_COMMIT_REF_NAME=v1
NETLIFY=true CONTEXT=production BRANCH=live PULL_REQUEST=false
CF_PAGES=1 CF_PAGES_BRANCH=main
VERCEL=1 VERCEL_ENV=production
READTHEDOCS=True READTHEDOCS_VERSION_TYPE=branch
TRAVIS=true TRAVIS_PULL_REQUEST=false TRAVIS_BRANCH=main
JENKINS_URL=x GIT_BRANCH=origin/main
"""
NOT_PRODUCTION = """
GITHUB_ACTIONS=true GITHUB_EVENT_NAME=pull_request_target GITHUB_REF=refs/heads/main
GITHUB_ACTIONS=true GITHUB_EVENT_NAME=merge_group
GITHUB_ACTIONS=true GITHUB_REF=refs/heads/topic
GITHUB_ACTIONS=true GITHUB_REF=refs/heads/main VERCEL=1 VERCEL_ENV=preview
GITLAB_CI=true CI_MERGE_REQUEST_ID=3
GITLAB_CI=true CI_COMMIT_BRANCH=main CI_DEFAULT_BRANCH=trunk
NETLIFY=true CONTEXT=branch-deploy BRANCH=main
CF_PAGES=1 CF_PAGES_BRANCH=topic
WORKERS_CI=1 WORKERS_CI_BRANCH=topic
READTHEDOCS=True READTHEDOCS_VERSION_TYPE=external
CIRCLECI=true CIRCLE_PULL_REQUEST=x
TRAVIS=true TRAVIS_PULL_REQUEST=4 TRAVIS_BRANCH=main
BUILDKITE=true BUILDKITE_PULL_REQUEST=4
TF_BUILD=True BUILD_REASON=PullRequest
BITBUCKET_COMMIT=abc BITBUCKET_PR_ID=4
JENKINS_URL=x CHANGE_ID=4
RENDER=true IS_PULL_REQUEST=true
DRONE=true DRONE_BUILD_EVENT=pull_request
CI=woodpecker CI_PIPELINE_EVENT=pull_request
CI=true CHANGE_ID=4
CI=true BRANCH_NAME=topic
"""


def judge(line, branch=None):
    return environment.judge(dict(pair.split("=") for pair in line.split()), branch)


@pytest.mark.parametrize("line", PRODUCTION.strip().splitlines())
def test_production(line):
    assert judge(line).is_production


@pytest.mark.parametrize("line", NOT_PRODUCTION.strip().splitlines())
def test_not_production(line):
    assert not judge(line).is_production


def test_outside_ci():
    assert judge("") is judge("CI=false BRANCH=main") is None


def test_the_production_branch_is_the_setting_or_else_what_github_says(tmp_path):
    event = tmp_path / "event.json"
    event.write_text('{"repository": {"default_branch": "trunk"}}', encoding="utf-8")
    github = f"GITHUB_ACTIONS=true GITHUB_EVENT_PATH={event} GITHUB_REF=refs/heads/"
    assert judge(github + "trunk").is_production
    assert judge(github + "main").why.endswith("the branch main, and production_branch is trunk")
    assert judge(github + "docs", "docs").is_production


@pytest.mark.parametrize(
    ("site", "submit", "invocation", "in_ci", "mode"),
    [
        ("example.org", "auto", Invocation(), True, "build"),
        ("example.org", "auto", Invocation(), False, "never"),
        ("example.org", "build", Invocation(), False, "build"),
        ("example.org", "auto", Invocation(pushes_afterwards=True), False, "after-deploy"),
        ("example.org", "auto", Invocation(deployed_by="mike"), True, "never"),
        ("example.org", "build", Invocation(unreliable="no"), True, "never"),
        ("127.0.0.1", "build", Invocation(), True, "never"),
        ("192.168.0.9", "after-deploy", Invocation(), True, "never"),
    ],
)
def test_the_plan_with_the_default_endpoint(site, submit, invocation, in_ci, mode):
    settings = Settings(key="a-valid-key", submit=submit)
    verdict = judge("CI=true" if in_ci else "")
    assert policy.decide(f"https://{site}/", settings, invocation, verdict).mode == mode
