"""Reading the live site: its manifest, robots.txt, sitemap and pages."""
