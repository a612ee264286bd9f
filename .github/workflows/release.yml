# Builds the libraries on each platform and merges them into the zips.
# A tag such as v0.1.0 also attaches the zips to a draft release.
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
  build:
    name: Build for ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        # A Linux library needs a glibc as new as the one it was built with, hence the old Ubuntu.
        include:
          - { name: linux, runner: ubuntu-22.04, artifact: bin-linux }
          - { name: linux-arm64, runner: ubuntu-22.04-arm, artifact: bin-linux-arm64 }
          - { name: windows, runner: windows-latest, artifact: bin-windows }
          - { name: macos-arm64, runner: macos-15, artifact: slice-arm64 }
          - { name: macos-x86_64, runner: macos-15-intel, artifact: slice-x86_64 }
    env:
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - run: cargo xtask package
      - name: Play the sample with the editor's library
        run: cargo xtask play -- --headless --fixed-fps 60 -- --smoke
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.artifact }}
          path: addons/prowl/bin
          if-no-files-found: error

  universal:
    name: Join the macOS libraries
    needs: build
    runs-on: macos-15
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: slice-*
      - run: |
          mkdir -p bin/prefixed
          for library in {,prefixed/}libprowl.macos.{editor,release}.dylib; do
            lipo -create "slice-arm64/$library" "slice-x86_64/$library" -output "bin/$library"
            codesign --force --sign - "bin/$library"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: bin-macos
          path: bin
          if-no-files-found: error

  package:
    name: Make the zips
    needs: [build, universal]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v5
        with:
          pattern: bin-*
          path: addons/prowl/bin
          merge-multiple: true
      - run: cargo xtask package --no-build
      - uses: actions/upload-artifact@v4
        with:
          name: zips
          path: dist/*.zip
          if-no-files-found: error
      - name: Draft a release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        # The files are named after the tag, so this fails if that is not the crates' version.
        run: |
          version=${GITHUB_REF_NAME#v}
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes \
            "dist/prowl-$version.zip" "dist/prowl-prefixed-$version.zip" "dist/prowl-sample-$version.zip"
