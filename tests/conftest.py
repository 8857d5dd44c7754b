import contextlib
import functools
import os
import runpy
import uuid
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from lxml import etree

pytest.register_assert_rewrite("tests.support")

from tests.support.projects import GUARD, REPOSITORY, Folder  # noqa: E402
from tests.support.releases import RELEASES, Release  # noqa: E402

runpy.run_path(str(GUARD / "sitecustomize.py"))
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def network_log(tmp_path_factory, monkeypatch):
    """Fails any test that tried to leave this machine, itself or through a subprocess."""
    log = tmp_path_factory.getbasetemp() / f"attempts-{uuid.uuid4()}"
    monkeypatch.setenv("NETWORK_GUARD_LOG", str(log))
    for name in list(os.environ):
        if name.startswith(("SITEBEACON_", "INDEXNOW_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    yield log
    assert not log.exists(), log.read_text(encoding="utf-8")


@pytest.fixture
def make(tmp_path):
    with contextlib.ExitStack() as stack:
        yield lambda kind, name="a", **options: stack.enter_context(
            kind(tmp_path / name, **options)
        )


@pytest.fixture
def folder(make):
    return make(Folder).pages("index", "a", "b")


@pytest.fixture(scope="session")
def require():
    """Skips a test whose tool is missing; in CI, fails it."""

    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")

    return check


@pytest.fixture(scope="session")
def unpack(tmp_path_factory, require):
    @functools.cache
    def unpack(version):
        release = Release.unpack(version, tmp_path_factory.mktemp("release"))
        require(release, f"a full clone, which has commit {RELEASES[version]}")
        return release

    return unpack


@pytest.fixture(params=RELEASES)
def release(request, unpack):
    """Each earlier release in turn."""
    return unpack(request.param)


@pytest.fixture
def release_1_0(unpack):
    return unpack("1.0")


@pytest.fixture(scope="session")
def validate(require):
    """Validates a sitemap against the official schemas."""
    folder = Path(os.environ.get("SITEMAP_SCHEMAS", REPOSITORY.parent / "shared" / "schemas"))
    require((folder / "all.xsd").exists(), "the sitemap schemas: see docs/development.md")
    schema = etree.XMLSchema(etree.parse(folder / "all.xsd"))
    return lambda file: schema.assertValid(etree.parse(file))
