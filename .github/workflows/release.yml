# Pushing a tag such as v0.1.0 builds the packages and attaches them to a draft release.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:13
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git gimp
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: ./dev test
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: build/packages/*

  windows:
    runs-on: windows-2022
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - run: git config --global core.autocrlf false
        shell: bash
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: CLANG64 # as GIMP's own installer is built
          install: zip
          pacboy: cc:p gettext-tools:p gimp:p meson:p pkgconf:p
      - run: plug-in/packaging/stage.sh build --prefix "$MINGW_PREFIX"
      - run: meson test -C build --print-errorlogs --suite solver
      - run: cd build && zip -r "stirry-${GITHUB_REF_NAME#v}-windows-x86_64.zip" stirry
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build/*.zip

  macos:
    runs-on: macos-15
    env:
      # GIMP.app carries its headers and libraries.
      RESOURCES: /Applications/GIMP.app/Contents/Resources
    steps:
      - uses: actions/checkout@v4
      - run: brew install meson pkgconf gettext && brew install --cask gimp
      - run: >-
          PKG_CONFIG_LIBDIR=$RESOURCES/lib/pkgconfig
          LDFLAGS="-Wl,-rpath,$RESOURCES -Wl,-rpath,$RESOURCES/lib"
          plug-in/packaging/stage.sh build
      - run: meson test -C build --print-errorlogs --suite solver
      - run: cd build && zip -r "stirry-${GITHUB_REF_NAME#v}-macos-$(uname -m).zip" stirry
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/*.zip

  release:
    if: github.ref_type == 'tag'
    needs: [linux, windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
