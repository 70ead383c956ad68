# make test on the systems that .ci/run cannot reach.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - if: runner.os == 'Windows'
        run: command -v make || choco install --no-progress -y make
      - run: make test
        env:
          CGO_ENABLED: 1
          # The usual ones lie behind a symbolic link on macOS, and have a short name on Windows.
          TMPDIR: ${{ runner.temp }}
          TMP: ${{ runner.temp }}
