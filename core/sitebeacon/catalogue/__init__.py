"""Which pages count, for the sitemap and the sender alike."""
