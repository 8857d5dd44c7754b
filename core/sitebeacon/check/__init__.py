"""`sitebeacon check`: examining a live site as an engine would. It submits nothing."""
