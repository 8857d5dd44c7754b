"""All the lines that one build prints can be pasted into the config file together."""

import re
import textwrap

import pytest

from tests.support.adapters import PLUGINS
from tests.support.projects import Folder, MkDocs
from tests.support.removals import prose, visit
from tests.support.sphinx_project import Sphinx

_BLOCK = re.compile(r"( add .*):\n((?:[ \"\[}].*\n|re[dt]ir.*\n)+)")
_YAML = "site_name: Docs\nsite_url: URL\nplugins:\n  - sitebeacon:\n"
_PYTHON = 'html_baseurl = "URL"\nextensions = ["sphinx_sitebeacon"]\nsitebeacon = {\n'
_CONFIGS = {
    "sitebeacon.toml": (Folder, "", ""),
    "pyproject.toml": (Folder, "[tool.sitebeacon]\n", "[tool.other]\n"),
    "mkdocs.yml": (MkDocs, _YAML, ""),
    "docs/conf.py": (Sphinx, _PYTHON, "}\n"),
}
_INSTALLED = {base for kind in (Folder, *PLUGINS) for base in kind.__mro__}


def put(site, name, text):
    if isinstance(site, Folder):
        site.page(file := f"{name}.html", f"<p>{text}</p>")
        return site.output / file
    file = f"docs/{name}.{'rst' if isinstance(site, Sphinx) else 'md'}"
    site.write(file, f"Title\n=====\n\n{text}\n")
    return site.root / file


@pytest.mark.parametrize("file", [f for f in _CONFIGS if _CONFIGS[f][0] in _INSTALLED])
def test_a_move_and_two_deletions_are_mended_by_pasting_as_told(make, file):
    kind, head, tail = _CONFIGS[file]
    site = make(kind)
    flags = ["--config", file] if kind is Folder else ["-E"] * (kind is Sphinx)
    site.write(file, (head := head.replace("URL", site.url)) + tail)
    names = ("index", "kept", "old", "gone", "dropped")
    *_, old, gone, dropped = (put(site, name, prose(name)) for name in names)
    site.establish(*flags)
    old.rename(old.with_stem("new"))
    gone.unlink()
    dropped.unlink()
    for name in names[2:]:
        (site.output / f"{name}.html").unlink(missing_ok=True)

    first = last = ""
    indent = " " * 6 * (kind is MkDocs)
    for place, block in _BLOCK.findall(site.build(*flags, CI=None).log):
        lines = re.sub(r'(?m)^ *"dropped.*\n', "", block)
        if "first line" in place:
            first += textwrap.indent(lines, indent)
        else:
            last += textwrap.indent(lines, indent)
    text = head + first + (tail + last if file.endswith(".toml") else last + tail)
    site.write(file, text.encode())
    # With this off, only the pasted line can redirect the page that moved.
    site.publish(*flags, SITEBEACON_REDIRECT_MOVES="false", SITEBEACON_ON_BROKEN_URL="fail")
    ending = "/" if kind is MkDocs else ".html"
    assert visit(site, f"old{ending}")[-1] == f"new{ending}"
    assert visit(site, f"gone{ending}")[-1] in ("", "index.html")
    assert visit(site, f"dropped{ending}") == [None]


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("state_dir = state", "Text needs quotes"),
        ("[redirects]\n[redirects]", "Merge the two"),
        ('state_dir = "C:\\Users"', "Write each backslash twice"),
        ('state_dir = "C:\\state"', "Write each backslash twice"),
        ("images = true false", "or end of document after a statement"),
        ('[redirects]\nretired = ["a/"]', "Move that setting above"),
    ],
)
def test_a_mistake_in_toml_gets_its_own_remedy(make, text, remedy):
    site = make(Folder).pages("index")
    site.write("sitebeacon.toml", text)
    log = site.build(status=2).log
    assert remedy in log
    assert ("quotes" in log) == ("quotes" in remedy)
