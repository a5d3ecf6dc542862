# Copy this to .github/workflows/memory.yml. It needs three variables and a secret:
#   SYNAPTIDE_PACKAGE  what pip installs: the git URL of Synaptide, as git+https://...
#   SYNAPTIDE_URL      your team's service
#   SYNAPTIDE_SOURCE   this repository's source there
#   SYNAPTIDE_TOKEN    (the secret) from `synaptide token create ci --role write --source SOURCE`
name: Memory

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  memory:
    runs-on: ubuntu-latest
    env:
      URL: ${{ vars.SYNAPTIDE_URL }}
      SOURCE: ${{ vars.SYNAPTIDE_SOURCE }}
      SYNAPTIDE_TOKEN: ${{ secrets.SYNAPTIDE_TOKEN }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install
        env:
          PACKAGE: ${{ vars.SYNAPTIDE_PACKAGE }}
        run: pip install "synaptide[graphify] @ $PACKAGE"
      - name: Learn the code and its history
        if: github.event_name == 'push'
        run: |
          synaptide learn --extract --url "$URL" --source "$SOURCE"
          synaptide learn --git --url "$URL" --source "$SOURCE"
      - name: Check the change
        # A fork's pull request gets no secrets.
        if: github.event_name == 'pull_request' && env.SYNAPTIDE_TOKEN != ''
        run: synaptide check --diff "origin/$GITHUB_BASE_REF" --url "$URL" --source "$SOURCE" >> "$GITHUB_STEP_SUMMARY"
