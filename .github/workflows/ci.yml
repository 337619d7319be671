name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: editors/package-lock.json
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - uses: Swatinem/rust-cache@v2
      - run: rustup target add x86_64-pc-windows-gnu
      # Installs Wine, MinGW and the other system packages, then runs scripts/test --all.
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome
      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: failed-windows
          path: .tools/failures
          include-hidden-files: true
          if-no-files-found: ignore

  rust:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --workspace --no-fail-fast

  action:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          paths: fixtures/valid
          deny-warnings: "true"
