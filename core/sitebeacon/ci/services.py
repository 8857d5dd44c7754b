"""The variables by which each CI service describes a build."""

from typing import NamedTuple


class Service(NamedTuple):
    """A service's variables. `A|B` is the first that is set; `A=x|y` tests A's value."""

    name: str
    marker: str
    branch: str = ""
    commit: str = ""
    pull_request: tuple[str, ...] = ()
    tag: str = ""
    default_branch: str = ""
    stage: str = ""
    """Says "production" or otherwise, on a host that builds and deploys by itself."""


SERVICES = (
    Service(
        "Netlify",
        marker="NETLIFY",
        branch="BRANCH",
        commit="COMMIT_REF",
        pull_request=("PULL_REQUEST",),
        stage="CONTEXT",
    ),
    Service(
        "Vercel",
        marker="VERCEL",
        branch="VERCEL_GIT_COMMIT_REF",
        commit="VERCEL_GIT_COMMIT_SHA",
        stage="VERCEL_ENV",
    ),
    Service(
        "Cloudflare Pages",
        marker="CF_PAGES",
        branch="CF_PAGES_BRANCH",
        commit="CF_PAGES_COMMIT_SHA",
    ),
    Service(
        "Cloudflare Workers",
        marker="WORKERS_CI",
        branch="WORKERS_CI_BRANCH",
        commit="WORKERS_CI_COMMIT_SHA",
    ),
    # Each version is published at its own URL, so no branch is the wrong one.
    Service(
        "Read the Docs",
        marker="READTHEDOCS",
        commit="READTHEDOCS_GIT_COMMIT_HASH",
        pull_request=("READTHEDOCS_VERSION_TYPE=external",),
    ),
    Service(
        "GitHub Actions",
        marker="GITHUB_ACTIONS",
        branch="GITHUB_REF|GITHUB_REF_NAME",
        commit="GITHUB_SHA",
        pull_request=(
            "GITHUB_EVENT_NAME=pull_request|pull_request_target|merge_group",
            "GITHUB_HEAD_REF",
        ),
        tag="GITHUB_REF_TYPE=tag",
    ),
    Service(
        "GitLab CI",
        marker="GITLAB_CI",
        branch="CI_COMMIT_BRANCH|CI_COMMIT_REF_NAME",
        commit="CI_COMMIT_SHA",
        pull_request=(
            "CI_MERGE_REQUEST_ID",
            "CI_MERGE_REQUEST_IID",
            "CI_EXTERNAL_PULL_REQUEST_IID",
        ),
        tag="CI_COMMIT_TAG",
        default_branch="CI_DEFAULT_BRANCH",
    ),
    Service(
        "CircleCI",
        marker="CIRCLECI",
        branch="CIRCLE_BRANCH",
        commit="CIRCLE_SHA1",
        pull_request=("CIRCLE_PULL_REQUEST", "CIRCLE_PR_NUMBER"),
        tag="CIRCLE_TAG",
    ),
    Service(
        "Travis CI",
        marker="TRAVIS",
        branch="TRAVIS_BRANCH",
        commit="TRAVIS_COMMIT",
        pull_request=("TRAVIS_PULL_REQUEST",),
        tag="TRAVIS_TAG",
    ),
    Service(
        "Buildkite",
        marker="BUILDKITE",
        branch="BUILDKITE_BRANCH",
        commit="BUILDKITE_COMMIT",
        pull_request=("BUILDKITE_PULL_REQUEST",),
        tag="BUILDKITE_TAG",
        default_branch="BUILDKITE_PIPELINE_DEFAULT_BRANCH",
    ),
    Service(
        "Azure Pipelines",
        marker="TF_BUILD",
        branch="BUILD_SOURCEBRANCH",
        commit="BUILD_SOURCEVERSION",
        pull_request=("BUILD_REASON=pullrequest",),
    ),
    Service(
        "Bitbucket Pipelines",
        marker="BITBUCKET_BUILD_NUMBER|BITBUCKET_COMMIT",
        branch="BITBUCKET_BRANCH",
        commit="BITBUCKET_COMMIT",
        pull_request=("BITBUCKET_PR_ID",),
        tag="BITBUCKET_TAG",
    ),
    Service(
        "Jenkins",
        marker="JENKINS_URL",
        branch="BRANCH_NAME|GIT_BRANCH",
        commit="GIT_COMMIT",
        pull_request=("CHANGE_ID",),
        tag="TAG_NAME",
    ),
    Service(
        "Render",
        marker="RENDER",
        branch="RENDER_GIT_BRANCH",
        commit="RENDER_GIT_COMMIT",
        pull_request=("IS_PULL_REQUEST",),
    ),
    Service(
        "Drone",
        marker="DRONE",
        branch="DRONE_BRANCH",
        commit="DRONE_COMMIT_SHA",
        pull_request=("DRONE_BUILD_EVENT=pull_request",),
        tag="DRONE_TAG",
        default_branch="DRONE_REPO_BRANCH",
    ),
    Service(
        "Woodpecker",
        marker="CI=woodpecker",
        branch="CI_COMMIT_BRANCH",
        commit="CI_COMMIT_SHA",
        pull_request=("CI_PIPELINE_EVENT=pull_request",),
        tag="CI_COMMIT_TAG",
        default_branch="CI_REPO_DEFAULT_BRANCH",
    ),
)

# One that we do not know may still use another's names.
UNKNOWN_SERVICE = Service(
    "CI",
    marker="CI",
    branch="CI_COMMIT_BRANCH|CI_BRANCH|BRANCH_NAME|GIT_BRANCH",
    commit="CI_COMMIT_SHA|GIT_COMMIT",
    pull_request=tuple(sign for service in SERVICES for sign in service.pull_request),
    tag="CI_COMMIT_TAG|TAG_NAME",
    default_branch="CI_DEFAULT_BRANCH",
)
