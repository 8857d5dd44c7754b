"""A Sphinx project that uses the extension."""

import shutil

from tests.support.projects import Project

INDEX = "Docs\n====\n\nWelcome.\n\n.. toctree::\n   :hidden:\n   :glob:\n\n   *\n"


class Sphinx(Project):
    command = ("sphinx", "-d", "doctrees", "docs", "site")

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.state_dir = self.root / "docs" / ".cache" / "sitebeacon"

    def configure(self, *extensions, **config):
        config = {
            "project": "Docs",
            "html_baseurl": self.url,
            "extensions": ["sphinx_sitebeacon", *extensions],
            **config,
        }
        self.write("docs/conf.py", "".join(f"{n} = {value!r}\n" for n, value in config.items()))
        return self

    def page(self, name, body=None, fields=""):
        title = name.title()
        body = body or f"All about {name}."
        self.write(f"docs/{name}.rst", f"{fields}\n\n{title}\n{'=' * len(title)}\n\n{body}\n")

    def pages(self, *names):
        self.write("docs/index.rst", INDEX)
        for name in names:
            self.page(name)
        return self

    def clean(self):
        for folder in (self.output, self.root / "doctrees"):
            shutil.rmtree(folder, ignore_errors=True)
