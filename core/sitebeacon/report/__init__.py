"""Step 7: what happened to each URL, and why."""
