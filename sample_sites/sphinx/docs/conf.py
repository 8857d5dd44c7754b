import os

project = "Skylog"
copyright = "2026, The Skylog project"
html_baseurl = os.environ.get("SITE_URL", "http://127.0.0.1:8000/")
extensions = ["sphinx_sitebeacon"]

# A real site needs no settings. This one talks only to `sitebeacon sandbox`.
sitebeacon = {"endpoint": "http://127.0.0.1:8765/indexnow"}
