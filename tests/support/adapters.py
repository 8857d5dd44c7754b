"""One interface to a small site under each adapter, for the rules that all of them must keep."""

import importlib.metadata
import json
import shutil

from tests.support.projects import MkDocs, Pelican, Project, document
from tests.support.sphinx_project import Sphinx


class Site(Project):
    """A home page, and the pages that a test puts. The theme's menu names every page."""

    name: str
    source: str
    """Where the page `{}` is written."""
    address = "{}.html"
    listings = frozenset()
    """The paths that change whenever a page comes, goes or gets a new title."""
    refusal = 2
    """The exit status after a bad setting."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.settings, self.footer, self.uses_plugin = {}, "Harbour Press", True
        self.generator_settings = {}
        self.put_home()

    def put(self, name, title=None, body=None):
        """Write a page. `body` is plain paragraphs, with a blank line between them."""
        text = self.markup(title or name.title(), body or f"All about {name}.")
        self.write(self.source.format(name), text)
        return self

    def remove(self, name):
        self.delete(self.source.format(name))

    def rename(self, old, new):
        self.write(self.source.format(new), self.read(self.source.format(old)).encode())
        self.remove(old)

    def path(self, name):
        """The page's URL below the site's, as `sent` and `lastmods` spell it."""
        return self.address.format(name)

    def paths(self, *names):
        return set(map(self.path, names))

    def set(self, **settings):
        """Add to sitebeacon's settings, in the file where this adapter's users keep them."""
        self.settings |= settings
        return self

    def build(self, *arguments, **options):
        """Build into a clean folder. Without the plugin, the command follows the generator."""
        shutil.rmtree(self.output, ignore_errors=True)
        self.prepare()
        if self.uses_plugin:
            return super().build(*arguments, **options)
        self.generate()
        lines = [f"{name} = {_as_toml(value)}" for name, value in self.settings.items()]
        self.write("pyproject.toml", "\n".join(["[tool.sitebeacon]", *lines]))
        flags = ["--site-url", self.url, "--config", "pyproject.toml"]
        flags += ["--state-dir", self.state_dir]
        self.last = self.cli("build", self.output, *flags, *arguments, **options)
        return self.last

    def generate(self):
        self.run(*self.command)

    def put_home(self):
        self.put("index", "Home", "Welcome.")


def _as_toml(value):
    return json.dumps(value, separators=(", ", " = "))


class CommandSite(Site):
    name, source = "command", "pages/{}.html"

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.uses_plugin = False

    def markup(self, title, body):
        return document(title, "".join(f"<p>{text}</p>" for text in body.split("\n\n")))

    def prepare(self):
        shutil.copytree(self.root / "pages", self.output)

    def generate(self):
        files = sorted(self.output.rglob("*.html"))
        names = [file.relative_to(self.output).as_posix() for file in files]
        menu = " ".join(f'<a href="/{self.base}{name}">{name}</a>' for name in names)
        for name in names:
            theme = f"<nav>{menu}</nav><footer>{self.footer}</footer></body>"
            self.replace(f"site/{name}", "</body>", theme)


class MkDocsSite(Site, MkDocs):
    name, source, address, refusal = "mkdocs", "docs/{}.md", "{}/", 1
    theme = "material"

    def markup(self, title, body):
        return f"# {title}\n\n{body}\n"

    def prepare(self):
        settings = self.settings if self.uses_plugin else {"enabled": False}
        self.configure(theme=self.theme, settings=settings, copyright=self.footer)


class PelicanSite(Site, Pelican):
    name, source = "pelican", "content/{}.md"
    listings = frozenset({"", "category/misc.html"})

    def put_home(self):
        """Pelican's home page is the list of articles."""

    def markup(self, title, body):
        return f"title: {title}\ndate: 2026-03-01 10:00\n\n{body}\n"

    def prepare(self):
        self.configure(
            PLUGINS=["sitebeacon"] if self.uses_plugin else [],
            SITEBEACON=self.settings,
            MENUITEMS=[(self.footer, "https://example.org/shop")],
            FILENAME_METADATA="(?P<slug>.*)",
            DIRECT_TEMPLATES=["index"],
            **self.generator_settings,
        )


class SphinxSite(Site, Sphinx):
    name, source = "sphinx", "docs/{}.rst"

    def put_home(self):
        self.pages()

    def markup(self, title, body):
        return f"{title}\n{'=' * len(title)}\n\n{body}\n"

    def prepare(self):
        self.clean()
        extensions = ["sphinx_sitebeacon"] if self.uses_plugin else []
        self.configure(
            extensions=extensions,
            sitebeacon=self.settings,
            copyright=self.footer,
            html_use_index=False,
            **self.generator_settings,
        )


def _is_installed(site):
    return any(importlib.metadata.distributions(name=site.name))


# The newest Pelican has an environment of its own, so no one run has all four.
PLUGINS = [site for site in (MkDocsSite, PelicanSite, SphinxSite) if _is_installed(site)]
ADAPTERS = [CommandSite, *PLUGINS]
