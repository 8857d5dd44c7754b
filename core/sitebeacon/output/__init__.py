"""The files that a build adds to the site."""
