# Builds the zips, and runs the engine tests with their libraries on each platform.
# A tag such as v0.2.0 also attaches the zips to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    runs-on: ubuntu-latest
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install cargo-zigbuild==0.24.1 ziglang==0.17.1
      - run: cargo xtask package --all-platforms
      - uses: actions/upload-artifact@v4
        with:
          name: zips
          path: dist/*.zip
          if-no-files-found: error

  test:
    needs: package
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest, macos-15-intel]
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v5
        with:
          name: zips
          path: dist
      - run: unzip -q dist/prowl-[0-9]*.zip 'addons/prowl/bin/*'
      - run: cargo xtask test engine --no-build

  draft:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: zips
      # The files are named after the crates' version, so this fails if the tag is another.
      - run: |
          test -f "prowl-${GITHUB_REF_NAME#v}.zip"
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*.zip
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
