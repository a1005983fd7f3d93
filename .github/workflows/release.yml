# Builds the command and the libraries for each platform. A tag also makes a draft release of them.
# This workflow has never run. It has only been linted, and nothing has been built on Windows or macOS.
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

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, runner: ubuntu-22.04 }
          - { name: macos-arm64, runner: macos-latest }
          - { name: windows-x86_64, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    env:
      FOLDER: loiter-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked
      - run: cargo build --release --locked --manifest-path bindings/c/Cargo.toml
      - run: bindings/godot/build
      - name: Play the village, for the platforms to be compared
        run: |
          mkdir played
          cargo run --locked --example everywhere -- played "$FOLDER"
      - name: Gather the command and the C library
        run: |
          mkdir -p "out/$FOLDER"
          cp LICENSE-* bindings/c/include/loiter.h "out/$FOLDER"
          find target/release bindings/c/target/release -maxdepth 1 -type f -name '*loiter*' ! -name '*.d' -exec cp {} "out/$FOLDER" \;
          tar -czf "out/$FOLDER.tar.gz" -C out "$FOLDER"
      - uses: actions/upload-artifact@v4
        with: { name: "files-${{ matrix.name }}", path: out/*.tar.gz }
      - uses: actions/upload-artifact@v4
        with: { name: "godot-${{ matrix.name }}", path: bindings/godot/dist/addons }
      - uses: actions/upload-artifact@v4
        with: { name: "played-${{ matrix.name }}", path: played/loiter-* }

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20 }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: bindings/web/build
      - run: tools/playground/build
      - run: npm ci && npm run package
        working-directory: tools/vscode
      - name: Gather
        run: |
          mkdir out
          cp bindings/web/dist/*.tgz tools/vscode/dist/loiter.vsix out
          (cd tools/playground/dist && zip -r ../../../out/loiter-playground.zip .)
      - uses: actions/upload-artifact@v4
        with: { name: files-web, path: out }

  release:
    needs: [native, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: played-*, path: played, merge-multiple: true }
      - name: Every platform tells one story, and ends with one save
        run: |
          for file in played/*; do
            cmp "$file" "played/loiter-linux-x86_64.${file##*.}"
          done
      - uses: actions/download-artifact@v4
        with: { pattern: files-*, path: out, merge-multiple: true }
      - uses: actions/download-artifact@v4
        with: { pattern: godot-*, path: addons, merge-multiple: true }
      - run: zip -r out/loiter-godot.zip addons
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" out/* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
