site_name: nlwidgets
site_description: Learn and teach non-linear regression in Jupyter
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
hooks: [scripts/site_pages.py]
markdown_extensions: [{pymdownx.highlight: {noclasses: true}}, pymdownx.superfences, {toc: {permalink: true}}]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options: {show_root_heading: true, show_root_full_path: false, show_source: false, merge_init_into_class: true}
validation: {anchors: warn, omitted_files: warn}
nav:
  - index.md
  - Explore: [gallery/README.md, gallery/curves.md, gallery/smoothers.md, gallery/flexibility.md, gallery/neighbours.md, gallery/any-model.md, gallery/after-the-fit.md, coming-back.md, own-data.md]
  - Fit: [models.md, smooths.md, analysis.md, worked.md, conventions.md, r.md]
  - Teach: [teaching.md, exercises.md, marking.md, answers-file.md, hub.md]
  - Look up: [glossary.md, api.md, speed.md, changelog.md]
  - Maintain: [development.md, frames.md]
