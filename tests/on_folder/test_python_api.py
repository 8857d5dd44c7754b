"""The Python API, called from scripts as its manual shows."""

import dataclasses
import inspect
import json
import re

import pytest

import sitebeacon
from tests.support.projects import REPOSITORY, Folder, Project, document
from tests.unit.test_project import imports

MANUAL = (REPOSITORY / "docs" / "python.md").read_text(encoding="utf-8")
FOLDER_EXAMPLE, ADAPTER = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
SCRIPT = """\
    import dataclasses, json, os, sys
    import sitebeacon

    print("started", file=sys.stderr)
    report = sitebeacon.build_folder("site", site_url=os.environ["SITE_URL"], exclude=["b.html"])
    print(json.dumps(dataclasses.asdict(report)))
    """


class Script(Folder):
    command = ("build",)


def test_build_folder_does_the_commands_job_and_reports_it(make):
    site = make(Script).pages("index", "a", "b", "c")
    site.write("build.py", SCRIPT)
    assert site.establish() == {"", "a.html", "c.html"}
    site.page("a.html", "<p>Edited.</p>")
    site.pages("d").delete("site/c.html")
    changes = [f"{site.url}{name}.html" for name in "acd"]
    assert sorted(site.build(CI=None).json["pending"]) == changes

    assert site.publish() == {"a.html", "c.html", "d.html"}
    report = site.last.json
    assert [*report["changed"], *report["removed"], *report["added"]] == changes
    assert (sorted(report["sent"]), report["pending"]) == (changes, [])
    assert report["warnings"] == site.report["warnings"] != []  # c.html has no redirect
    assert report["summary"] == site.report["summary"]


def test_a_script_with_no_main_guard_runs_once_on_a_large_site(make):
    site = make(Script)
    site.write("build.py", SCRIPT)
    for number in range(1500):
        site.write(f"site/{number}.html", f"<p>Page {number}</p>".encode())
    assert site.build(SITEBEACON_SUBMIT="never").stderr.count("started") == 1
    assert len(site.sitemap()) == 1500


def test_the_manuals_first_example_runs(make):
    site = make(Script).pages("index", "drafts/a")
    site.write("build.py", FOLDER_EXAMPLE.replace("https://example.org/", site.url))
    assert site.build().stdout.splitlines()[1:] == [f"still to send: {site.url}"]


def test_the_manuals_adapter_sends_what_changed_and_nothing_from_a_failed_build(make):
    site = make(Project)
    site.command = ("build",)
    site.write("build.py", ADAPTER)
    site.write("templates/_base.html", document("Site", "{% block content %}{% endblock %} Old"))

    def page(name, text, top=""):
        block = f"{{% block content %}}<p>{text}</p>{{% endblock %}}"
        site.write(f"templates/{name}.html", f'{{% extends "_base.html" %}}{top}{block}')

    for name in ("index", "a", "b"):
        page(name, f"About {name}.")
    page("c", "Not yet.", "{% set draft = true %}")
    assert site.establish() == {"", "a.html", "b.html"}

    site.replace("templates/_base.html", "Old", "New")
    page("a", "Edited.", "{% set modified = '2026-12-26' %}")
    page("d", "{{ 1 // 0 }}")
    assert "nothing sent: the build failed" in site.start("build").communicate()[1]
    assert site.sent() == set()

    page("d", "New.")
    site.delete("templates/b.html")
    assert site.publish() == {"a.html", "b.html", "d.html"}
    assert len([line for line in ADAPTER.splitlines() if line]) <= 30


def test_bad_input_raises_an_error_with_the_remedy(tmp_path):
    site = "http://127.0.0.1:1/"
    with pytest.raises(sitebeacon.SettingsError, match="Did you mean 'exclude'"):
        sitebeacon.build_folder(tmp_path, site_url=site, exclud=["a"])
    with pytest.raises(sitebeacon.SettingsError, match="site_url cannot be 'localhost'"):
        sitebeacon.build_folder(tmp_path, site_url="localhost")
    with pytest.raises(sitebeacon.SitebeaconError, match="holds no HTML page"):
        sitebeacon.build_folder(tmp_path, site_url=site)
    with pytest.raises(ValueError, match="kind cannot be"):
        sitebeacon.Page(file="a.html", kind="post")
    with pytest.raises(ValueError, match="inside the output folder"):
        sitebeacon.Page(file="/srv/site/a.html")


def test_a_builds_steps_come_in_order(tmp_path):
    settings = {"previous": "local", "submit": "never"}
    options = {"site_url": "http://127.0.0.1:1/", "settings": settings, "config_dir": tmp_path}
    with sitebeacon.Build(tmp_path, **options) as build, pytest.raises(RuntimeError, match="write"):
        build.finish()


@pytest.mark.parametrize("adapter", ["mkdocs_sitebeacon", "pelican", "sphinx_sitebeacon"])
def test_an_adapter_uses_only_exported_names(adapter):
    names = set(imports(REPOSITORY / "plugins" / adapter))
    used = {name for name in names if name.partition(".")[0] == "sitebeacon"}
    assert "sitebeacon.Build" in used
    assert used <= {f"sitebeacon.{name}" for name in sitebeacon.__all__}


@pytest.mark.parametrize("name", sorted(set(sitebeacon.__all__) - {"__version__"}))
def test_the_manual_has_every_name_argument_and_field(name):
    exported = getattr(sitebeacon, name)
    words = {name}
    if not name.endswith("Error"):
        words |= set(inspect.signature(exported).parameters)
        words |= {word for word in vars(exported) if not word.startswith("_")}
    in_code = " ".join(re.findall(r"(?<!`)`([^`\n]+)`", MANUAL))
    assert words <= set(re.findall(r"\w+", in_code))
    if dataclasses.is_dataclass(exported):
        assert all(field.kw_only for field in dataclasses.fields(exported))


def test_what_a_dev_server_imports_is_light(folder):
    script = """\
        import json, sys
        from sitebeacon import Build, Page, check_settings, page_url, rewritten_body
        check_settings({})
        print(json.dumps(list(sys.modules)))
        """
    folder.write("serve.py", script)
    folder.starts_cold = True
    assert not {"lxml", "requests", "rich"} & set(json.loads(folder.run("serve").stdout))


def test_a_build_imports_no_code_for_other_commands(folder):
    script = """\
        import json, sys
        from sitebeacon.cli import main
        main(["build", "site", "--site-url", sys.argv[1]], standalone_mode=False)
        print(json.dumps(list(sys.modules)))
        """
    folder.write("once.py", script)
    folder.starts_cold = True
    loaded = json.loads(folder.run("once", folder.url).stdout.splitlines()[-1])
    unused = {"check", "explain", "cli.submit", "send.submit", "report.markdown", "report.status"}
    assert not unused & {name.removeprefix("sitebeacon.") for name in loaded}


def test_a_file_s_name_is_normalised():
    assert sitebeacon.Page(file="./guide//a.html").file == "guide/a.html"


@pytest.mark.parametrize(
    "field",
    [{"file": "../a.html"}, {"file": "a/../../b"}, {"priority": 7}, {"changefreq": "often"}],
)
def test_a_wrong_field_of_a_page_is_refused(field):
    with pytest.raises(sitebeacon.SettingsError, match=f"{next(iter(field))} cannot be"):
        sitebeacon.Page(**{"file": "a.html"} | field)


def test_a_wrong_number_of_workers_is_refused(folder):
    with pytest.raises(sitebeacon.SettingsError, match="workers cannot be '2'"):
        sitebeacon.build_folder(
            folder.output,
            site_url=folder.url,
            workers="2",
            previous="local",
            submit="never",
            state_dir=folder.state_dir,
        )
