"""GitHub Pages on loopback: a bare repository whose hook publishes its gh-pages branch."""


def serve_gh_pages(project):
    """Makes the project a repository with that one as its origin. Gives the hook's path."""
    remote, live = project.root.with_name("remote.git"), project.host.root
    project.git("init", "-q", "--bare", remote)
    project.git("init", "-q")
    project.git("commit", "-q", "--allow-empty", "-m", "Start")
    project.git("remote", "add", "origin", remote)
    live.mkdir(exist_ok=True)
    hook = remote / "hooks" / "post-receive"
    hook.write_text(
        f"#!/bin/sh\nfind '{live}' -mindepth 1 -delete\n"
        f"git archive gh-pages | tar -x -C '{live}'\n",
        encoding="utf-8",
    )
    hook.chmod(0o755)
    return hook
