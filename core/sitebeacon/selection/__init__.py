"""Step 3: which pages count, for the sitemap and the sender alike."""
