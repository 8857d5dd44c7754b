"""What happened to each URL, and why."""
