import os

SITENAME = "Crust and Crumb"
SITEURL = os.environ.get("SITE_URL", "http://127.0.0.1:8000")
AUTHOR = "The kitchen"
PATH = "content"
TIMEZONE = "Europe/Paris"
THEME = "notmyidea"
DEFAULT_PAGINATION = 4
STATIC_PATHS = ["media"]
DELETE_OUTPUT_DIRECTORY = True
PLUGINS = ["sitebeacon"]

# A real site needs only `SITEBEACON = {}`. This one talks only to `sitebeacon sandbox`.
SITEBEACON = {
    "endpoint": "http://127.0.0.1:8765/indexnow",
    "news_publication": "Crust and Crumb",
}
