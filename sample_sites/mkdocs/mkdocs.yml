site_name: Tidewatch
site_description: Log a tide gauge, and predict the next high water.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]
copyright: Copyright &copy; 2026 The Tidewatch project

theme:
  name: material
  font: false
  features: [navigation.instant, navigation.footer, content.code.copy]

markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.superfences
  - pymdownx.snippets:
      base_path: !relative $config_dir/snippets

plugins:
  - search
  - blog
  - sitebeacon:
      # A real site needs neither line. This one talks only to `sitebeacon sandbox`.
      endpoint: http://127.0.0.1:8765/indexnow
      news_publication: Tidewatch News
