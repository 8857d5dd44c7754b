"""What each page says, reduced to a fingerprint and to facts for the sitemap."""
