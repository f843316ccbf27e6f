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
          # In a container with an old glibc, so that the program starts on the most systems.
          - { runner: ubuntu-latest, container: "ubuntu:22.04", system: linux-x86_64, features: app }
          - { runner: windows-latest, system: windows-x86_64, features: launcher }
          - { runner: macos-latest, system: macos-arm64, features: app }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      NAME: frostwork-${{ matrix.system }}
      FEATURES: ${{ matrix.features }}
      # So that it needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Install a compiler and rustup in the container
        if: matrix.container
        run: |
          apt-get update && apt-get install -y --no-install-recommends build-essential ca-certificates curl
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/checkout@v6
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
      - uses: actions/upload-artifact@v6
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
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes frostwork-*
        env:
          GH_TOKEN: ${{ github.token }}
