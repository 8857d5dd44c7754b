"""Step 5: the files that a build adds to the site."""
