"""Every limit in one place. docs/limits.md says what happens past each."""

MB = 1024 * 1024

# Set by the protocols.
URL_LENGTH = 2047
URLS_PER_REQUEST = 10_000
SITEMAP_URLS = 50_000
SITEMAP_BYTES = 50 * MB
NEWS_URLS = 1_000
IMAGES_PER_PAGE = 1_000

# Set by some hosts.
HOSTED_FILE_BYTES = 25_000_000

# Our own, well above real sites.
SITE_URLS = 2_000_000
PAGE_BYTES = 32 * MB
PAGE_TAGS = 1_000_000
MANIFEST_BYTES = 512 * MB
MANIFEST_WEIGHT = 13 * SITE_URLS  # A value weighs 1 and an object 4, so a page weighs up to 12.
MANIFEST_IMAGE_BYTES = 8 * MB
REPLY_BYTES = 1 * MB
FETCHED_SITEMAPS = 200
ALTERNATES_PER_PAGE = 500
LIVE_PAGES = 500
LIVE_PAGES_AT_ONCE = 4
REDIRECTS = 5
PAGES_ASKED_ABOUT = 20
GIT_SECONDS = 60
