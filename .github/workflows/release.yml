# Builds an archive for each system, and for a tag puts them in a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest glibc on offer, so that the program starts on the most systems.
          - { runner: ubuntu-22.04, system: linux-x86_64, features: app }
          - { runner: windows-latest, system: windows-x86_64, features: launcher }
          - { runner: macos-latest, system: macos-arm64, features: app }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      NAME: frostwork-${{ matrix.system }}
      FEATURES: ${{ matrix.features }}
      # So that it needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: cargo build --release --locked --features "$FEATURES"
      - name: Check that saved projects grow the same frost here
        run: for project in tests/saved/format-*/*.frost; do target/release/frostwork grow "$project" --strict; done
      - name: Pack
        run: |
          mkdir "$NAME"
          cp -R README.md docs "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/frostwork.exe target/release/frostwork-window.exe "$NAME"
            7z a "$NAME.zip" "$NAME"
          else
            cp target/release/frostwork "$NAME"
            if [ "$RUNNER_OS" = Linux ]; then cp assets/desktop/frostwork.{desktop,svg} "$NAME"; fi
            tar -czf "$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes frostwork-*
        env:
          GH_TOKEN: ${{ github.token }}
