site_name: inkgraph
theme: readthedocs
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options: {docstring_style: numpy, show_source: false, show_root_heading: true, show_root_full_path: false, heading_level: 3}
markdown_extensions: [tables, fenced_code]
nav:
  - index.md
  - How to:
      - input.md
      - teaching.md
      - pages.md
      - documents.md
      - find.md
      - confidence.md
      - audit.md
      - scikit-learn.md
      - studio.md
      - desk.md
      - scale.md
  - Understand:
      - how-it-works.md
      - paper.md
      - edit-distance.md
      - conn.md
  - Measurements:
      - accuracy.md
      - behaviour.md
      - speed.md
  - Reference:
      - api.md
      - commands.md
      - model-file.md
      - architecture.md
