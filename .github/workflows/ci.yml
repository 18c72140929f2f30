name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  all:
    name: Every check
    # Later images keep an unprivileged Chromium from making its sandbox.
    runs-on: ubuntu-22.04
    timeout-minutes: 45
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          components: clippy, rustfmt
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - run: sudo apt-get update && sudo apt-get install --yes tmux
      - run: PATH="$RUNNER_TEMP/bin:$PATH" bash .ci/run
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: screenshots
          path: tests/editors/failures
          if-no-files-found: ignore

  portable:
    name: cargo test on ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked
