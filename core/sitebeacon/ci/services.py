"""The variables by which each CI service describes a build. docs/ci.md says how sure each is."""

from typing import NamedTuple


class Service(NamedTuple):
    """A service's variables, in the notation of `variables.first` and `variables.holds`."""

    name: str
    marker: str
    """This holds only in a job. A server's address or a token may be set on a laptop too."""
    branch: str = ""
    commit: str = ""
    pull_request: tuple[str, ...] = ()
    tag: str = ""
    default_branch: str = ""
    open_pull_request: str = ""
    """This is also set in a branch's own build, while a pull request starts from the branch."""
    stage: str = ""
    """This says "production" or otherwise, on a host that builds and deploys by itself."""
    target: str = ""
    """This holds the owner's name for the place that the job deploys to."""
    published_at: str = ""
    """This holds the URL of this build, on a host that gives each version its own."""
    event: str = ""
    event_file: str = ""
    is_vague: bool = False
    """The service may not mark a pull request, so any variable that plainly names one counts."""
    host: str = ""
    """The value of the `host` setting, if the service also serves what it builds."""


def _actions(name: str, prefix: str) -> Service:
    """Forgejo and Gitea follow GitHub, and may also give a variable their own prefix."""

    def either(variable: str) -> str:
        return f"{prefix}_{variable}|GITHUB_{variable}"

    return Service(
        name,
        marker=f"{prefix}_ACTIONS",
        branch=f"{either('REF')}|{either('REF_NAME')}",
        commit=either("SHA"),
        pull_request=(f"{either('EVENT_NAME')}=pull_request*|merge_group", either("HEAD_REF")),
        tag=f"{either('REF_TYPE')}=tag",
        event=either("EVENT_NAME"),
        event_file=either("EVENT_PATH"),
    )


# fmt: off
_HOSTS = (
    Service("Netlify", "NETLIFY=true|1", branch="BRANCH", commit="COMMIT_REF",
            pull_request=("PULL_REQUEST",), stage="CONTEXT", host="netlify"),
    Service("Vercel", "VERCEL=1|true", branch="VERCEL_GIT_COMMIT_REF",
            commit="VERCEL_GIT_COMMIT_SHA", open_pull_request="VERCEL_GIT_PULL_REQUEST_ID",
            stage="VERCEL_ENV", host="vercel"),
    Service("Cloudflare Pages", "CF_PAGES", branch="CF_PAGES_BRANCH", commit="CF_PAGES_COMMIT_SHA",
            host="cloudflare"),
    Service("Cloudflare Workers", "WORKERS_CI", branch="WORKERS_CI_BRANCH",
            commit="WORKERS_CI_COMMIT_SHA", host="cloudflare-workers"),
    # Each version is published at its own URL, so no branch is the wrong one.
    Service("Read the Docs", "READTHEDOCS", commit="READTHEDOCS_GIT_COMMIT_HASH",
            pull_request=("READTHEDOCS_VERSION_TYPE=external",),
            published_at="READTHEDOCS_CANONICAL_URL", host="readthedocs"),
    Service("Render", "RENDER=true", branch="RENDER_GIT_BRANCH", commit="RENDER_GIT_COMMIT",
            pull_request=("IS_PULL_REQUEST",)),
    Service("AWS Amplify", "AWS_APP_ID AWS_JOB_ID|CI", branch="AWS_BRANCH", commit="AWS_COMMIT_ID",
            pull_request=("AWS_PULL_REQUEST_ID",)),
)

_PIPELINES = (
    _actions("Forgejo Actions", "FORGEJO"),
    _actions("Gitea Actions", "GITEA"),
    _actions("GitHub Actions", "GITHUB"),
    Service("GitLab CI", "GITLAB_CI", branch="CI_COMMIT_BRANCH|CI_COMMIT_REF_NAME",
            commit="CI_COMMIT_SHA", tag="CI_COMMIT_TAG", default_branch="CI_DEFAULT_BRANCH",
            pull_request=("CI_MERGE_REQUEST_ID|CI_MERGE_REQUEST_IID|CI_EXTERNAL_PULL_REQUEST_IID",),
            target="CI_ENVIRONMENT_NAME"),
    Service("Agola", "AGOLA_GIT_REF", branch="AGOLA_GIT_REF",
            pull_request=("AGOLA_PULL_REQUEST_ID",)),
    Service("AppVeyor", "APPVEYOR", branch="APPVEYOR_REPO_BRANCH", commit="APPVEYOR_REPO_COMMIT",
            pull_request=("APPVEYOR_PULL_REQUEST_NUMBER",), tag="APPVEYOR_REPO_TAG_NAME"),
    Service("AWS CodeBuild", "CODEBUILD_BUILD_ARN|CODEBUILD_BUILD_ID",
            branch="CODEBUILD_WEBHOOK_HEAD_REF", commit="CODEBUILD_RESOLVED_SOURCE_VERSION",
            is_vague=True),
    Service("Azure Pipelines", "TF_BUILD", branch="BUILD_SOURCEBRANCH",
            commit="BUILD_SOURCEVERSION",
            pull_request=("BUILD_REASON=pullrequest|*shelveset",
                          "SYSTEM_PULLREQUEST_PULLREQUESTID")),
    Service("Bamboo", "bamboo_planKey|bamboo_agentId",
            branch="bamboo_planRepository_branchName|bamboo_planRepository_1_branchName",
            commit="bamboo_planRepository_revision|bamboo_planRepository_1_revision",
            pull_request=("bamboo_repository_pr_key",), is_vague=True),
    Service("Bitbucket Pipelines", "BITBUCKET_BUILD_NUMBER|BITBUCKET_COMMIT",
            branch="BITBUCKET_BRANCH", commit="BITBUCKET_COMMIT", tag="BITBUCKET_TAG",
            pull_request=("BITBUCKET_PR_ID",), target="BITBUCKET_DEPLOYMENT_ENVIRONMENT"),
    Service("Bitrise", "BITRISE_IO", branch="BITRISE_GIT_BRANCH", commit="BITRISE_GIT_COMMIT",
            pull_request=("BITRISE_PULL_REQUEST",), tag="BITRISE_GIT_TAG"),
    Service("Buddy", "BUDDY_WORKSPACE_ID", branch="BUDDY_EXECUTION_BRANCH",
            commit="BUDDY_EXECUTION_REVISION", tag="BUDDY_EXECUTION_TAG", is_vague=True),
    Service("Buildkite", "BUILDKITE", branch="BUILDKITE_BRANCH", commit="BUILDKITE_COMMIT",
            pull_request=("BUILDKITE_PULL_REQUEST",), tag="BUILDKITE_TAG",
            default_branch="BUILDKITE_PIPELINE_DEFAULT_BRANCH"),
    Service("CircleCI", "CIRCLECI", branch="CIRCLE_BRANCH", commit="CIRCLE_SHA1", tag="CIRCLE_TAG",
            pull_request=("CIRCLE_PR_NUMBER",), open_pull_request="CIRCLE_PULL_REQUEST"),
    Service("Cirrus CI", "CIRRUS_CI", branch="CIRRUS_BRANCH", commit="CIRRUS_CHANGE_IN_REPO",
            pull_request=("CIRRUS_PR",), tag="CIRRUS_TAG", default_branch="CIRRUS_DEFAULT_BRANCH"),
    Service("Codefresh", "CF_BUILD_ID", branch="CF_BRANCH", commit="CF_REVISION",
            pull_request=("CF_PULL_REQUEST_NUMBER|CF_PULL_REQUEST_ID",)),
    Service("Drone", "DRONE=true", branch="DRONE_BRANCH", commit="DRONE_COMMIT_SHA",
            pull_request=("DRONE_BUILD_EVENT=pull_request", "DRONE_PULL_REQUEST"), tag="DRONE_TAG",
            default_branch="DRONE_REPO_BRANCH", target="DRONE_DEPLOY_TO"),
    Service("Jenkins", "JENKINS_URL|HUDSON_URL BUILD_ID|BUILD_NUMBER",
            branch="BRANCH_NAME|GIT_BRANCH", commit="GIT_COMMIT", tag="TAG_NAME",
            pull_request=("CHANGE_ID|ghprbPullId|gitlabMergeRequestId|GERRIT_CHANGE_NUMBER",)),
    Service("Prow", "PROW_JOB_ID", branch="PULL_BASE_REF", commit="PULL_BASE_SHA",
            pull_request=("PULL_NUMBER", "JOB_TYPE=presubmit|batch"), is_vague=True),
    Service("Screwdriver", "SCREWDRIVER", branch="GIT_BRANCH", commit="SD_BUILD_SHA",
            pull_request=("SD_PULL_REQUEST",)),
    Service("Scrutinizer", "SCRUTINIZER", branch="SCRUTINIZER_BRANCH", commit="SCRUTINIZER_SHA1",
            pull_request=("SCRUTINIZER_PR_NUMBER",)),
    Service("Semaphore", "SEMAPHORE=true", branch="SEMAPHORE_GIT_BRANCH|BRANCH_NAME",
            commit="SEMAPHORE_GIT_SHA", tag="SEMAPHORE_GIT_TAG_NAME",
            pull_request=("SEMAPHORE_GIT_REF_TYPE=pull-request",
                          "SEMAPHORE_GIT_PR_NUMBER|PULL_REQUEST_NUMBER")),
    Service("SourceHut", "CI_NAME=sourcehut", branch="GIT_REF", pull_request=("PATCHSET_ID",),
            is_vague=True),
    Service("Travis CI", "TRAVIS", branch="TRAVIS_BRANCH", commit="TRAVIS_COMMIT",
            pull_request=("TRAVIS_PULL_REQUEST",), tag="TRAVIS_TAG"),
    Service("Vela", "VELA=true|1", branch="VELA_BUILD_BRANCH", commit="VELA_BUILD_COMMIT",
            pull_request=("VELA_BUILD_EVENT=pull_request", "VELA_PULL_REQUEST"),
            tag="VELA_BUILD_TAG"),
    Service("Woodpecker", "CI|CI_SYSTEM_NAME=woodpecker", branch="CI_COMMIT_BRANCH",
            commit="CI_COMMIT_SHA", tag="CI_COMMIT_TAG", default_branch="CI_REPO_DEFAULT_BRANCH",
            pull_request=("CI_PIPELINE_EVENT|CI_BUILD_EVENT=pull_request*",
                          "CI_COMMIT_PULL_REQUEST"),
            target="CI_PIPELINE_DEPLOY_TARGET"),
)
# fmt: on

# A service that is not listed may still use the names of one that is.
UNKNOWN_SERVICE = Service(
    "CI",
    marker="CI",
    branch="CI_COMMIT_BRANCH|CI_BRANCH|BRANCH_NAME|GIT_BRANCH",
    commit="CI_COMMIT_SHA|CI_COMMIT_ID|GIT_COMMIT",
    pull_request=tuple(sign for each in (*_HOSTS, *_PIPELINES) for sign in each.pull_request),
    tag="CI_COMMIT_TAG|TAG_NAME",
    default_branch="CI_DEFAULT_BRANCH",
    is_vague=True,
)

# These use the common names, or have none until the pipeline passes them on.
_BARE = {
    "Codeship": "CI_NAME=codeship",
    "GoCD": "GO_PIPELINE_LABEL",
    "Google Cloud Build": "BUILDER_OUTPUT",
    "Harness": "HARNESS_BUILD_ID",
    "TeamCity": "TEAMCITY_VERSION",
}

SERVICES = (
    *_HOSTS,
    *_PIPELINES,
    *(UNKNOWN_SERVICE._replace(name=name, marker=marker) for name, marker in _BARE.items()),
)
