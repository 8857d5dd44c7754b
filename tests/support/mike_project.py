"""A MkDocs project whose versions mike pushes to GitHub Pages on loopback."""

from tests.support.gh_pages import serve_gh_pages
from tests.support.projects import MkDocs


class Mike(MkDocs):
    keeps_state = False

    def prepare(self, **options):
        theme = {"name": "material", "font": False, "features": ["navigation.instant"]}
        self.configure({"mike": options}, theme=theme, extra={"version": {"provider": "mike"}})
        self.write("run_mike.py", "import sys, mike.driver\nsys.exit(mike.driver.main())\n")
        serve_gh_pages(self)
        return self

    def mike(self, *arguments):
        self.next_day()
        return self.run("run_mike", *arguments, "--push")

    def publish(self, *arguments, push=True, **options):
        """Run mike inside `sitebeacon publish`, and give what was sent."""
        self.next_day()
        if not self.keeps_state:
            self.forget()
        command = ["mike", *arguments, *(["--push"] if push else [])]
        self.last = self.cli("publish", "--", *command, **options)
        return self.sent()
