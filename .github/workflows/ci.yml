name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: bash .ci/run

  # The tests that drive a window need X11, so they are compiled only on Linux.
  other:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            ffmpeg: brew install ffmpeg
          - os: windows-latest
            ffmpeg: choco install ffmpeg --yes
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --component clippy && rustup default 1.95
      - run: ${{ matrix.ffmpeg }}
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - run: cargo test --release --locked --workspace --no-fail-fast
      - run: cargo run --release --locked -- bench --balls 100000 --frames 5
