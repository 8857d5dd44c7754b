"""Our reading of generated rule files, beside that of each host's own code."""

import itertools
import json
import random
import re

import pytest

from sitebeacon.hosts.providers import CLOUDFLARE, NETLIFY, VERCEL
from sitebeacon.hosts.rules import HostRules
from tests.support import host_tools

SITE = "https://example.org/"
NAMES = ["a", "b", "A", "12", "a.html", "x%3Ay", "x:y", "%C3%A9", "v1.0"]
PATHS = [""] + [
    "/".join(names) + slash
    for depth in (1, 2, 3)
    for names in itertools.product(NAMES if depth < 3 else NAMES[:2], repeat=depth)
    for slash in ("", "/")
]


def ours(rules, path):
    answer = rules.answer(path)
    return answer and (answer.rule.status, answer.target.removeprefix(SITE[:-1]))


def tidy(answer):
    """Hosts read two slashes as one."""
    return answer and (answer[0], re.sub(r"(?<!:)//+", "/", answer[1]))


def source_and_target(rng, first=""):
    segments = [
        rng.choice([*NAMES, "a", "b", f":p{n}", f":p{n}"]) for n in range(rng.randint(1, 2))
    ]
    source = first + "/" + "/".join(segments) + rng.choice(["", "", "/", "/*", "/*/b", "/*.html"])
    used = [name for name in segments if name[0] == ":"] + [":splat"] * ("*" in source)
    return source, "/".join([f"/to{rng.randrange(1000)}", *used]) + rng.choice(["", "/"])


def netlify_files(rng):
    lines, tables = [], []
    for _ in range(5):
        source, target = source_and_target(rng)
        source = rng.choice([source] * 5 + [SITE[:-1] + source, "https://x.example" + source])
        rest = rng.choice(["", "301", "302!", "308 # why", "404", "200", "302 Country=nz"])
        lines.append(f"{source} {rng.choice([''] * 9 + ['id=:id'])} {target} {rest}")
    for _ in range(3):
        source, target = source_and_target(rng)
        rest = rng.choice(["", "status = 302", "force = true", 'query = {id = ":id"}'])
        tables.append(f'[[redirects]]\nfrom = "{source}"\nto = "{target}"\n{rest}')
    return {"_redirects": "\n".join(lines), "netlify.toml": "\n".join(tables)}


def vercel_files(rng):
    middles = ["/a", "/b", "/A", "/x\\:y", "/%C3%A9", "/:p", "/:p(\\d+)", "/:p(a|b)", "/(\\d{2})"]
    ends = ["", "/", "/:q*", "/:q+", "/:q?", "/(.*)", "/:q(.*)", "/:q.html", "(/?)", "/((?!a).*)"]
    redirects = []
    for number in range(4):
        source = rng.choice(middles) + rng.choice(ends)
        used = re.findall(r"(?<!\\):[pq][*+]?", source) or ["$1"] * ("(" in source)
        rest = rng.choice([{}, {}, {"permanent": False}, {"statusCode": 301}])
        if rng.random() < 0.1:
            rest = {"has": [{"type": "cookie", "key": "a"}]}
        redirects.append(
            {"source": source, "destination": "/".join([f"/to{number}", *used]), **rest}
        )
    return {"vercel.json": json.dumps({"redirects": redirects})}


@pytest.mark.parametrize(("provider", "files"), [(NETLIFY, netlify_files), (VERCEL, vercel_files)])
def test_rules_lead_where_the_hosts_matcher_says(tmp_path, provider, files):
    cases = [
        {
            "host": provider.name,
            "files": files(random.Random(seed)),
            "paths": [f"/{p}" for p in PATHS],
        }
        for seed in range(300)
    ]
    matched = 0
    for case, answers in zip(cases, host_tools.match(cases, tmp_path), strict=True):
        rules = HostRules(SITE, provider, case["files"])
        for path, theirs in zip(PATHS, answers, strict=True):
            assert ours(rules, path) == tidy(theirs), (path, case["files"])
            matched += bool(theirs)
    assert matched > 5000


@pytest.mark.parametrize("clean", [True, False])
@pytest.mark.parametrize("slash", [{}, {"trailingSlash": True}, {"trailingSlash": False}])
def test_vercels_options_respell_a_path_as_its_routes_do(tmp_path, clean, slash):
    files = {"vercel.json": json.dumps({"cleanUrls": clean, **slash})}
    starts = [*PATHS, "index.html", "a/index.html", "a/index", "v1.0.html", "v1.0/index.html"]
    ends = [f"/{path}" for path in starts]
    for _ in range(3):
        [answers] = host_tools.match([{"host": "vercel", "files": files, "paths": ends}], tmp_path)
        ends = [
            tidy(answer)[1] if answer else end for end, answer in zip(ends, answers, strict=True)
        ]
    options = HostRules(SITE, VERCEL, files).vercel
    assert [f"/{options.respell(path)}" for path in starts] == ends


def mixed_rules(seed):
    rng, lines = random.Random(seed), []
    for number in range(130):
        source, target = source_and_target(rng, f"/{number // 10}")
        source = rng.choice([source] * 9 + [source[1:], source + "?q", SITE[:-1] + source])
        target = rng.choice(
            [target] * 9 + ["/to/index.html", "https://x.example/", "http://x.example/"]
        )
        status = rng.choice(["301", "301", "302", "308 # why", "301!", "404", "302 Country=nz"])
        lines.append(f"{source} {target} {status}")
    return lines, [f"{number}/{path}" for number in range(13) for path in rng.sample(PATHS, 40)]


def many_rules(count, wildcard_at):
    lines = [f"/{number}/ /to/{number}/ 301" for number in range(count)]
    lines.insert(wildcard_at, "/w/* /to/:splat 301")
    return lines, ["w/a", *(f"{number}/" for number in range(count - 120, count))]


@pytest.mark.parametrize(
    ("lines", "paths"), [mixed_rules(1), mixed_rules(2), many_rules(120, 0), many_rules(2050, 2030)]
)
def test_rules_lead_where_wrangler_does(tmp_path, lines, paths):
    (site := tmp_path / "site").mkdir()
    (site / "404.html").write_text("Not found", encoding="utf-8")
    (site / "_redirects").write_text(text := "\n".join(lines), encoding="utf-8")
    rules = HostRules(SITE, CLOUDFLARE, {"_redirects": text})
    with host_tools.wrangler(site) as url:
        replies = {path: host_tools.request(url + path) for path in paths}
    theirs = {path: reply if reply[0] != 404 else None for path, reply in replies.items()}
    assert {path: ours(rules, path) for path in paths} == theirs
    assert 10 < sum(map(bool, theirs.values())) < len(paths)
