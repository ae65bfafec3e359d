name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    name: Every check, on Linux
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # One release of Rust, since a new one brings new lints.
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: .ci/run

  rust:
    name: Rust ${{ matrix.rust }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, rust: stable }
          - { os: windows-latest, rust: stable }
          # The oldest that Cargo.toml allows.
          - { os: ubuntu-latest, rust: "1.89" }
    steps:
      # The tests compare text byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ matrix.rust }} --profile minimal --no-self-update
      - run: cargo +${{ matrix.rust }} test --locked
