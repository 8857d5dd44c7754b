"""Other generators, each followed by `sitebeacon build` on its output."""

import shutil

from tests.support.projects import Project


class Generated(Project):
    generator = ()

    def build(self, *arguments, **options):
        shutil.rmtree(self.output, ignore_errors=True)
        self.run(*self.generator)
        self.last = self.cli(
            "build", self.output_name, "--site-url", self.url, *arguments, **options
        )
        return self.last

    def pages(self, *names):
        for name in names:
            self.write(f"docs/{name}.md", f"# {name.title()}\n\nAll about {name}.\n")

    def prepare(self, theme):
        config = f"site_name: Docs\nsite_url: {self.url}\ncopyright: Copyright 2026\n"
        self.write("mkdocs.yml", f"{config}theme: {theme}\n")
        self.pages("index", "anchors", "buoys", "charts", "depths", "eddies")

    def edit(self):
        self.replace("docs/buoys.md", "All about", "Little about")
        return {"buoys/"}

    def add(self):
        self.pages("currents")
        return {"currents/"}

    def remove(self):
        self.delete("docs/depths.md")
        return {"depths/"}

    def new_year(self):
        self.replace("mkdocs.yml", "Copyright 2026", "Copyright 2027")
        return set()


class PlainMkDocs(Generated):
    generator = ("mkdocs", "build")


class Zensical(Generated):
    generator = ("zensical", "build", "--clean")


class Sphinx(Generated):
    generator = ("sphinx", "-q", "docs", "site")

    def pages(self, *names):
        for name in names:
            self.write(
                f"docs/{name}.rst", f"{name.title()}\n{'=' * len(name)}\n\nAll about {name}.\n"
            )

    def prepare(self, theme):
        self.write(
            "docs/conf.py", f"project = 'Docs'\ncopyright = '2026, Docs'\nhtml_theme = {theme!r}\n"
        )
        self.write("docs/index.rst", "Docs\n====\n\nWelcome.\n\n.. toctree::\n   :glob:\n\n   *\n")
        self.pages("anchors", "buoys", "charts", "depths", "eddies")
        del self.env["SOURCE_DATE_EPOCH"]  # Sphinx would put its year in the footer

    def next_day(self):
        pass

    def edit(self):
        self.replace("docs/buoys.rst", "All about", "Little about")
        return {"buoys.html"}

    def add(self):
        self.pages("currents")
        return {"currents.html", ""}  # the home page's own content lists every page

    def remove(self):
        self.delete("docs/depths.rst")
        return {"depths.html", ""}

    def new_year(self):
        self.replace("docs/conf.py", "2026", "2027")
        return set()


THEMES = {
    "Zensical": (Zensical, "{font: false}"),
    "MkDocs material": (PlainMkDocs, "{name: material, font: false}"),
    "MkDocs mkdocs": (PlainMkDocs, "mkdocs"),
    "MkDocs readthedocs": (PlainMkDocs, "readthedocs"),
    "Sphinx alabaster": (Sphinx, "alabaster"),
    "Sphinx classic": (Sphinx, "classic"),
    "Sphinx haiku": (Sphinx, "haiku"),
}
