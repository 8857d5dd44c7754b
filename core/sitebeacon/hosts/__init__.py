"""Which host serves a site, how it spells URLs, and what it does with its rule files."""
