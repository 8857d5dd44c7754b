"""The adapter for a folder of finished HTML, which `sitebeacon build` runs."""
