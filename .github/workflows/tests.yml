name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install OpenMP, which LightGBM needs
        if: runner.os == 'macOS'
        run: brew install libomp
      - name: Install
        run: |
          python -m venv .venv
          source .venv/*/activate
          python -m pip install --quiet -c constraints.txt -e ".[dev]"
        shell: bash
      - name: Test
        run: |
          source .venv/*/activate
          python -m compileall -q app adapters schema migrations
          python -m pytest -q -rs -n 2 --dist loadfile
        shell: bash
