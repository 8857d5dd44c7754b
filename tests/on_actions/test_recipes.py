"""The recipes in docs/deploying.md."""

import re

import pytest

from tests.support.projects import REPOSITORY

RECIPES = re.findall(
    r"```yaml\n# (\S+)\n(.*?)```",
    (REPOSITORY / "docs" / "deploying.md").read_text("utf-8"),
    re.DOTALL,
)
SCHEMAS = {
    ".github": "github-workflows",
    ".gitlab-ci.yml": "gitlab-ci",
    ".readthedocs.yaml": "readthedocs",
}


@pytest.mark.parametrize(("name", "text"), RECIPES, ids=[name for name, _ in RECIPES])
def test_a_deploy_recipe_fits_its_services_schema(folder, name, text):
    folder.write(name, text.encode())
    schema = f"vendor.{SCHEMAS[name.partition('/')[0]]}"
    assert "ok" in folder.run("check_jsonschema", "--builtin-schema", schema, name).stdout
