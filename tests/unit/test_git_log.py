"""The last change to each source file, in real repositories."""

import shutil

import pytest

from sitebeacon._support import values
from sitebeacon.history import git_log
from tests.support.projects import Project


@pytest.fixture
def repository(make):
    project = make(Project)
    project.git("init", "-q", "-b", "main")
    for name in ("a", "b", "Über uns\t1", ":(x)"):
        project.write(f"web/docs/{name}.md", f"All about {name}.\n" * 20)
    commit(project, "2020-01-01")
    return project


def commit(project, day):
    project.git("add", "-A")
    project.git("commit", "-qm", "Work", GIT_AUTHOR_DATE=f"{day}T00:00:00Z")


def days(project, *names, root=None):
    found = git_log.last_changes([(root or project.root) / "web/docs" / name for name in names])
    return {source.name: values.w3c(time)[:10] for source, time in found.items()}


def test_each_file_has_the_date_of_its_last_edit(repository):
    repository.git("config", "log.showRoot", "false")
    repository.append("web/docs/a.md", "More.")
    repository.append("web/docs/Über uns\t1.md", "Mehr.")
    commit(repository, "2021-01-01")
    assert days(repository, "a.md", "b.md", "Über uns\t1.md", ":(x).md") == {
        "a.md": "2021-01-01",
        "b.md": "2020-01-01",
        "Über uns\t1.md": "2021-01-01",
        ":(x).md": "2020-01-01",
    }


def test_a_move_or_a_new_mode_is_no_edit(repository):
    repository.git("mv", "web/docs", "old")
    commit(repository, "2021-01-01")
    repository.git("mv", "old", "web/docs")
    repository.git("mv", "web/docs/a.md", "web/docs/c.md")
    repository.append("web/docs/b.md", "Moved and edited.")
    commit(repository, "2022-01-01")
    (repository.root / "web/docs/c.md").chmod(0o755)
    repository.write("web/docs/a.md", "Another page.")
    commit(repository, "2023-01-01")
    assert days(repository, "a.md", "b.md", "c.md") == {
        "a.md": "2023-01-01",
        "b.md": "2022-01-01",
        "c.md": "2020-01-01",
    }


def test_a_merge_counts_only_for_what_it_changed_itself(repository):
    repository.git("switch", "-qc", "topic")
    repository.append("web/docs/a.md", "On a branch.")
    commit(repository, "2021-01-01")
    repository.git("switch", "-q", "main")
    repository.git("merge", "-q", "--no-ff", "--no-commit", "topic")
    repository.write("web/docs/c.md", "Added in the merge.")
    commit(repository, "2022-01-01")
    assert days(repository, "a.md", "c.md") == {"a.md": "2021-01-01", "c.md": "2022-01-01"}


def test_a_link_has_the_date_of_its_target(repository):
    (repository.root / "web/docs/index.md").symlink_to("a.md")
    commit(repository, "2021-01-01")
    assert days(repository, "index.md") == {"index.md": "2020-01-01"}


def test_what_is_not_committed_has_no_date(repository):
    repository.append("web/docs/a.md", "Edited.")
    repository.write("web/docs/staged.md", "Staged.")
    repository.git("add", "web/docs/staged.md")
    repository.write("web/docs/new.md", "Untracked.")
    assert days(repository, "a.md", "b.md", "staged.md", "new.md") == {"b.md": "2020-01-01"}


@pytest.mark.parametrize(
    ("option", "expected"),
    [("--depth=1", {}), ("--filter=tree:0", {}), ("--filter=blob:none", {"b.md": "2020-01-01"})],
)
def test_a_clone_without_its_history_invents_nothing(repository, tmp_path, option, expected):
    repository.append("web/docs/a.md", "More.")
    commit(repository, "2021-01-01")
    repository.git("config", "uploadpack.allowFilter", "true")
    repository.git("clone", "-q", option, repository.root.as_uri(), tmp_path / "clone")
    assert days(repository, "b.md", root=tmp_path / "clone") == expected


def test_without_git_or_a_commit_there_are_no_dates(repository, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert days(repository, "a.md") == {}
    shutil.rmtree(repository.root / ".git")
    assert days(repository, "a.md") == {}
    repository.git("init", "-q")
    assert days(repository, "a.md") == {}


def test_the_log_is_read_only_as_far_as_the_last_file():
    fields = iter(["20", "\n:100644 100644 aa bb M", "a.md", "10", "older"])
    assert git_log.read_log(fields, ["a.md"]) == {"a.md": 20}
    assert list(fields) == ["10", "older"]
