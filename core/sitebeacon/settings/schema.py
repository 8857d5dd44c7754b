"""The settings, each with its default, its parser and its line of help."""

import dataclasses
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

from sitebeacon._support import values
from sitebeacon.log import printable
from sitebeacon.settings import parsers

T = TypeVar("T")

HOSTS = (
    "cloudflare",
    "cloudflare-workers",
    "github",
    "gitlab",
    "netlify",
    "readthedocs",
    "vercel",
    "other",
)


def _setting(
    default: object, parse: Callable[[object], T], summary: str, *, secret: bool = False
) -> T:
    metadata = {"parse": parse, "help": summary, "secret": secret}
    return cast(T, dataclasses.field(default=default, metadata=metadata, repr=not secret))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings:
    FOR_SENDING = ("key_location", "verify_key", "endpoint", "production_branch", "max_wait")

    key: str | None = _setting(
        None, parsers.key, "The IndexNow key. Default: INDEXNOW_KEY.", secret=True
    )
    key_location: str | None = _setting(
        None, parsers.key_location, "The key file: a path in the site, or a URL.", secret=True
    )
    verify_key: bool = _setting(True, values.yes_no, "Fetch the live key file before sending.")
    endpoint: str = _setting(
        parsers.ENGINES["indexnow"], parsers.endpoint, "An engine's name, or a URL."
    )
    submit: str = _setting(
        "auto",
        parsers.choice("auto", "build", "after-deploy", "never"),
        "When to send: auto, build, after-deploy or never.",
    )
    production_branch: str | None = _setting(
        None, parsers.text, "The only branch that sends from CI."
    )
    previous: str | Path = _setting(
        "auto", parsers.previous, "The previous manifest: auto, live, local, a path or a URL."
    )
    state_dir: Path = _setting(
        Path(".cache/sitebeacon"), parsers.path, "Where local copies and report.json go."
    )
    first_run: str = _setting(
        "adopt", parsers.choice("adopt", "all"), "On an existing site: adopt its sitemap, or all."
    )
    on_error: str = _setting(
        "warn", parsers.choice("warn", "fail"), "On a delivery or history problem: warn or fail."
    )
    max_wait: float | None = _setting(
        None, parsers.seconds, "Seconds that one run may spend waiting and retrying."
    )
    allow_mass_removal: bool = _setting(False, values.yes_no, "Send removals that are held.")
    on_broken_url: str = _setting(
        "warn",
        parsers.choice("warn", "fail", "ignore"),
        "When a live URL will stop working: warn, fail or ignore.",
    )
    retired: tuple[str, ...] = _setting(
        (), parsers.patterns, "A pattern of paths that may go without a redirect."
    )
    host: str = _setting(
        "auto", parsers.choice("auto", *HOSTS), "The host, where it cannot be found out."
    )
    redirect_moves: bool = _setting(True, values.yes_no, "Redirect the old URL of a moved page.")
    redirects: tuple[tuple[str, str], ...] = _setting(
        (), parsers.redirects, "An old path and its new path or URL, as OLD=NEW."
    )
    strip_html: bool | None = _setting(
        None, parsers.yes_no_or_auto, "List x.html as x. Default: as the live host does."
    )
    exclude: tuple[str, ...] = _setting((), parsers.patterns, "A pattern of paths to leave out.")
    include: tuple[str, ...] = _setting((), parsers.patterns, "A pattern of other files to list.")
    content_selector: str | None = _setting(
        None, parsers.selector, "CSS for the region of a page that is its content."
    )
    ignore_selectors: tuple[str, ...] = _setting(
        (), parsers.selectors, "CSS for a part of a page that is not content."
    )
    sitemap_file: str = _setting("sitemap.xml", parsers.sitemap_file, "The sitemap's name.")
    images: bool = _setting(True, values.yes_no, "List each page's images in the sitemap.")
    videos: bool = _setting(True, values.yes_no, "List each page's videos in the sitemap.")
    news_publication: str | None = _setting(
        None, parsers.text, "The publication's name; turns on sitemap-news.xml."
    )
    news_include: tuple[str, ...] = _setting(
        (), parsers.patterns, "A pattern of the articles that are news."
    )
    root_files: bool = _setting(
        True, values.yes_no, "Under mike, keep the key file, robots.txt and a sitemap at the root."
    )
    robots_txt: bool = _setting(True, values.yes_no, "Name the sitemap in robots.txt.")

    config_dir: Path = Path()
    config_file: str = "your config"
    config_table: str = ""
    config_variable: str = ""
    """These four are not settings. They say where the settings are, for paths and for advice."""

    @property
    def config_place(self) -> str:
        """Say where a setting goes, to an owner who may not have any yet."""
        if self.config_variable:
            return f"the dict `{self.config_variable} = {{...}}` in {self.config_file}"
        if self.config_language == "yaml":
            return f"{self.config_file}, indented below the name in `- sitebeacon:`"
        return f"sitebeacon's settings in {self.config_file}"

    @property
    def config_language(self) -> str:
        suffix = self.config_file.rpartition(".")[2].lower()
        return {"yml": "yaml", "yaml": "yaml", "toml": "toml"}.get(suffix, "python")

    def as_line(self, name: str, items: Sequence[str]) -> str:
        """Write a list for the config file. JSON's form of it is valid in every language."""
        form = {"yaml": "{}: {}", "toml": "{} = {}", "python": '"{}": {},'}[self.config_language]
        return form.format(name, json.dumps(items, ensure_ascii=False))

    @property
    def wait_in_build(self) -> float:
        return 30.0 if self.max_wait is None else self.max_wait

    @property
    def wait_after_deploy(self) -> float:
        return 900.0 if self.max_wait is None else self.max_wait

    def without_key(self) -> "Settings":
        """Give these settings with `<key>` in place of the key, so that they can be stored."""

        def hidden(text: str) -> str:
            if self.key:
                return text.replace(self.key, "<key>")
            return re.sub(r"(?<=[?&]key=)[^&#]+", "<key>", text)

        location = self.key_location and self.key and hidden(self.key_location)
        return dataclasses.replace(
            self, key=None, key_location=location, endpoint=hidden(self.endpoint)
        )

    def for_submit(self, output: Path) -> dict[str, object]:
        """Give what `sitebeacon submit` needs later. It finds the key in `output`, not here."""
        stored = self.without_key()
        return {"output": printable(str(output))} | {
            name: getattr(stored, name) for name in self.FOR_SENDING
        }


FIELDS: dict[str, dataclasses.Field[Any]] = {
    field.name: field for field in dataclasses.fields(Settings) if field.metadata
}
