"""Loopback hosts that spell URLs and name themselves as the real ones do."""

import mimetypes
from urllib.parse import quote, unquote

from tests.support.servers import Reply

_SIGNS = {
    "cloudflare": {"Server": "cloudflare"},
    "github": {"Server": "GitHub.com"},
    "netlify": {"Server": "Netlify"},
    "readthedocs": {"Server": "cloudflare", "X-RTD-Project": "docs"},
    "vercel": {"Server": "Vercel"},
    "vercel-clean": {"Server": "Vercel"},
    "vercel-slash": {"Server": "Vercel"},
}


def act_as(host, name):
    """`vercel-clean` has cleanUrls and drops a last slash. `vercel-slash` adds one instead."""

    def respond(request):
        files = {file.relative_to(host.root).as_posix(): file for file in host.root.rglob("*.*")}
        path = unquote(request.path.partition("?")[0])[1:]
        if name == "netlify":
            files = {key.lower() if key.endswith(".html") else key: f for key, f in files.items()}
        found = _find(name, path, {key for key, file in files.items() if file.is_file()})
        if isinstance(found, tuple):
            status = 308 if name.startswith(("cloudflare", "vercel")) else 301
            reply = Reply(status, headers={"Location": "/" + quote(found[0])})
        elif found:
            kind = mimetypes.guess_type(found)[0] or "text/plain"
            reply = Reply(200, files[found].read_bytes(), {"Content-Type": kind})
        else:
            reply = Reply(404, headers={})
        request.version_string = lambda: _SIGNS[name]["Server"]
        others = {key: value for key, value in _SIGNS[name].items() if key != "Server"}
        reply._replace(headers=reply.headers | others)(request)

    host.replies["*"] = respond


def _find(name, path, files):
    """Give the file to serve, or a tuple with the path to redirect to, or None."""
    if name == "netlify" and path not in files and path != path.lower():
        return _find(name, path.lower(), files) and (path.lower(),)
    if path in files and not path.endswith(".html"):
        return path
    stem = f"/{path}".removesuffix(".html").removesuffix("/index")[1:].removesuffix("/")
    page, index = f"{stem}.html", f"{stem}/index.html".lstrip("/")
    folder = stem and f"{stem}/"
    if name in ("vercel-clean", "vercel-slash"):
        wanted = folder if name == "vercel-slash" else stem
        return (wanted,) if path != wanted else next((f for f in (page, index) if f in files), None)
    if name == "cloudflare":
        if index in files and path != page and (path != stem or page not in files):
            return index if path == folder else (folder,)
        if page in files and path != index:
            return page if path == stem else (stem,)
        return None
    if path in files:
        return path
    if index in files and path in (stem, folder):
        return index if path == folder or name == "vercel" else (folder,)
    if index in files and path == page and name == "netlify":
        return (folder,)
    if page in files and path == stem and name in ("github", "netlify"):
        return page
    return (stem,) if page in files and path == folder and name == "netlify" else None
