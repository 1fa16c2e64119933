name: tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.10", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - name: Check files out as they were committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Run the tests and the linters
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Run the tests
        if: runner.os != 'Linux'
        run: |
          python -m venv .venv
          if [[ "$RUNNER_OS" == Windows ]]; then scripts=.venv/Scripts; else scripts=.venv/bin; fi
          "$scripts/pip" install -q -e ".[test]"
          "$scripts/pytest" -n auto

  # The backends change while nslint stands still. This job fails once one of them builds or installs in a new way.
  backends:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - run: pip install -q -e ".[test]"
      - name: Record the conformance cases with the newest backends
        run: |
          python -m tests.conformance.record
          git diff --stat --exit-code
      - name: Keep the new recordings
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: recordings
          path: tests/conformance/*.jsonl
