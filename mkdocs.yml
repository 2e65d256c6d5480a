# Read by Zensical.
site_name: gridkit
nav:
  - index.md
  - Use a game: [install.md, views.md, agents.md, pictures.md, storage.md, servers.md]
  - Write a game:
      [writing-a-game.md, shapes.md, secrets.md, compiled.md, what-compiles.md, evolving-a-game.md]
  - Test and study a game: [testing.md, solving.md, environments.md]
  - Make puzzles: [puzzles.md, writing-a-puzzle.md, sudoku.md, sudoku-files.md]
  - Play: [gallery.md, desktop.md, apps.md]
  - The games:
      [games/clicker.md, games/connect-four.md, games/sudoku.md, games/examples.md, games/puzzles.md]
  - Look up: [reference.md, limits.md, benchmarks.md]
theme:
  font: false
  features: [content.code.copy]
validation:
  invalid_links: true
  invalid_link_anchors: true
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true
      toc_depth: 2
