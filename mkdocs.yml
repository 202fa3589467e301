site_name: ds_widget
site_dir: build/docs
use_directory_urls: false  # so that the pages also open from the disk
exclude_docs: _site/
hooks: [docs/_site/changelog.py]

theme:
  name: material
  font: false  # or each page would call a font service
  features: [navigation.sections, content.code.copy]

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: [docs/_site/docstrings.py]
            docstring_options: { warn_unknown_params: false, warn_missing_types: false }
            docstring_section_style: list
            filters: ["!^_"]
            members_order: source
            merge_init_into_class: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

nav:
  - Start:
      - index.md
      - plugin.md
      - tutorial.md
  - Guides:
      - labelling.md
      - colleagues.md
      - teams.md
      - llms.md
      - content.md
      - dashboard.md
      - items.md
      - review.md
      - quality.md
      - importing.md
      - exporting.md
  - Kinds of question:
      - classes.md
      - ratings.md
      - tags.md
      - pairs.md
      - spans.md
      - questions.md
  - Concepts:
      - glossary.md
      - model.md
      - scale-model.md
      - tags-model.md
      - estimators.md
      - limits.md
      - benchmarks.md
  - Reference:
      - api.md
      - api-functions.md
      - api-widgets.md
      - files.md
      - command-line.md
      - CHANGELOG.md
  - For contributors:
      - architecture.md
      - format.md
      - real-data.md
