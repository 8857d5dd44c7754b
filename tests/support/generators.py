"""Other generators, each followed by `sitebeacon build` on its output."""

import shutil
import subprocess

from tests.support.projects import Project, document


class Generated(Project):
    generator = ()

    @property
    def command(self):
        return ("sitebeacon", "build", self.output_name, "--site-url", self.url)

    def generate(self):
        """Run the generator alone, as before sitebeacon was turned on."""
        shutil.rmtree(self.output, ignore_errors=True)
        self.run(*self.generator)

    def build(self, *arguments, **options):
        self.generate()
        return super().build(*arguments, **options)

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
    command = ("sitebeacon", "build")


class Hugo(Generated):
    """A small blog in two languages, whose templates print no date for crawlers."""

    output_name = "public"

    def generate(self):
        shutil.rmtree(self.output, ignore_errors=True)
        subprocess.run(["hugo", "--quiet"], cwd=self.root, env=self.environment(), check=True)

    def post(self, name, day, front_matter=""):
        text = f"---\ntitle: {name}\ndate: {day}T10:00:00Z\n{front_matter}---\nAll about {name}.\n"
        self.write(f"content/posts/{name}.md", text)

    def prepare(self):
        self.write(
            "config.toml",
            f"""
            baseURL = "{self.url}"
            disableKinds = ["taxonomy", "term", "RSS"]
            languages = {{ en = {{ weight = 1 }}, de = {{ weight = 2 }} }}
            """,
        )
        page = document("{{ .Title }}", "BODY", '<link rel="canonical" href="{{ .Permalink }}">')
        self.write("layouts/_default/single.html", page.replace("BODY", "{{ .Content }}"))
        self.write("layouts/index.html", page.replace("BODY", "<p>Welcome.</p>"))
        entries = """
            {{ range (.Paginate .Pages 2).Pages }}
            <p><a href="{{ .Permalink }}">{{ .Title }}</a></p>
            {{ end }}
        """
        listing = document("{{ .Title }}", entries)
        self.write("layouts/_default/list.html", listing)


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
