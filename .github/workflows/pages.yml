# Publishes the live site. In the repository's settings, set the source of Pages to Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # npm fetches Pyodide, and Node.js runs it to compile the engine.
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ~/.cache/gnnviz
          key: site-${{ github.sha }}
          restore-keys: site-
      - run: pip install --index-url https://download.pytorch.org/whl/cpu -c requirements.txt torch
      - run: pip install -r requirements.txt && pip install --no-deps .
      # A folder called course may hold a lecturer's own lessons and sequences.
      # Add --only to publish nothing but those.
      - run: |
          if [ -d course ]; then gnnviz site _site --data course; else gnnviz site _site; fi
      - name: Check that the site is live, and not only a recording
        run: test -f _site/gnnviz-engine/pyodide.asm.wasm
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
