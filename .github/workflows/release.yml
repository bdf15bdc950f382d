# A tag such as v0.2.0 publishes the programs, the plug-ins and the site. A run by hand only builds and tests them.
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
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu gives the package that installs on the most systems.
          - { system: ubuntu-22.04, package: packaging/deb, files: target/debian/*.deb }
          - { system: macos-latest, package: packaging/archive, files: target/archive/*.zip }
          - { system: windows-latest, package: packaging/archive, files: target/archive/*.zip }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes mesa-vulkan-drivers libvulkan1 libasound2-dev
      - run: cargo test --workspace --locked
      - run: ${{ matrix.package }}
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ matrix.system }}
          path: ${{ matrix.files }}
          if-no-files-found: error

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: .ci/web
      - run: target/ci-venv/bin/pytest tests/web
      - run: cd target/web && zip -r ../eigentone-web.zip .
      - uses: actions/upload-artifact@v4
        with:
          name: download-web
          path: target/eigentone-web.zip
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/web

  publish:
    if: github.ref_type == 'tag'
    needs: [build, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
      pages: write
    # This environment's rules must let tags deploy to it.
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: download-*
          path: downloads
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" downloads/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - id: pages
        uses: actions/deploy-pages@v4
