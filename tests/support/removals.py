"""Reading what a build's report says about removed and broken URLs."""

import ast
import itertools
import random
import re
import tomllib
from urllib.parse import urljoin

import lxml.html
import requests
import yaml

_MESSAGE = re.compile(r"sitebeacon: |INFO|WARNING|ERROR|To let a URL")
_WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in "aeiou" for c in ("n", "sh", "ld", "x")]


def prose(seed, words=80):
    """A text that resembles no other seed's."""
    return " ".join(random.Random(seed).choices(_WORDS, k=words)) + "."


def _paths(project, row, name):
    target = row.get("target")
    return row["url"].removeprefix(project.url), (
        f"{row[name]} -> {target.removeprefix(project.url)}" if target else row[name]
    )


def removals(project):
    """Each removed path's class and target, as in "moved -> new/"."""
    rows = (row for row in project.report["urls"] if row["change"] == "removed")
    return dict(_paths(project, row, "removal") for row in rows)


def broken(project):
    return dict(_paths(project, row, "why") for row in project.report["broken"])


def lines_to_paste(run):
    """The lines between the log's last "add to ...:" and its next message."""
    rest = run.log.rpartition("add to ")[2].splitlines()[1:]
    return list(itertools.takewhile(lambda line: not _MESSAGE.match(line), rest))


def as_settings(lines, language):
    """Read pasted lines as their config file would."""
    text = "\n".join(lines)
    if language == "python":
        return ast.literal_eval(f"{{{text}}}")
    values = (yaml.safe_load if language == "yaml" else tomllib.loads)(text)
    return values.get("tool", {}).get("sitebeacon", values)


def visit(project, path):
    """Follow stubs on the live site as a crawler would. Gives each path, and None for a 404."""
    url, seen = project.url + path, []
    while len(seen) < 5:
        reply = requests.get(url, timeout=10)
        seen.append(reply.url.removeprefix(project.url) if reply.ok else None)
        refresh = lxml.html.fromstring(reply.content or b"<p>").xpath(
            "//meta[@http-equiv]/@content"
        )
        if not (links := [each.partition("url=")[2] for each in refresh if "url=" in each]):
            break
        url = urljoin(reply.url, links[0])
    return seen


def stub(site, file, target):
    site.write(f"site/{file}", f'<meta http-equiv="Refresh" content="0; URL=\'{target}\'">')
