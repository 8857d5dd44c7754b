"""Step 4: the previous build, and what differs from it."""
