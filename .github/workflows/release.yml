name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # musl, so that the Linux binaries run on any distribution.
        include:
          - { platform: linux-x64, target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { platform: linux-arm64, target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, target: x86_64-apple-darwin, runner: macos-15-intel }
          - { platform: darwin-arm64, target: aarch64-apple-darwin, runner: macos-15 }
          - { platform: win32-x64, target: x86_64-pc-windows-msvc, runner: windows-2025, suffix: .exe }
          - { platform: win32-arm64, target: aarch64-pc-windows-msvc, runner: windows-11-arm, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    env:
      TARGET: ${{ matrix.target }}
      SERVER: target/${{ matrix.target }}/release/skill-lsp${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: rustup target add "$TARGET"
      - run: cargo build --locked --release --target "$TARGET"
      - name: Try the binary
        run: |
          test "$("$SERVER" --version)" = "skill-lsp ${GITHUB_REF_NAME#v}"
          "$SERVER" check fixtures/valid
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: ${{ env.SERVER }}
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          path: servers
      - name: Pack an archive and an extension for each platform
        run: |
          export IMAGES_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/raw/$GITHUB_REF_NAME/editors/vscode"
          mkdir assets
          for server in servers/*/skill-lsp*; do
            folder=$(dirname "$server")
            platform=$(basename "$folder")
            name=assets/skill-lsp-$GITHUB_REF_NAME-$platform
            chmod +x "$server"
            cp LICENSE "$folder"
            scripts/package-extension "$server" "$name.vsix" "$platform"
            case $platform in
              win32-*) zip --junk-paths "$name.zip" "$server" LICENSE ;;
              *) tar -C "$folder" -czf "$name.tar.gz" skill-lsp LICENSE ;;
            esac
          done
          (cd assets && sha256sum skill-lsp-* >SHA256SUMS)
      - run: gh release create "$GITHUB_REF_NAME" assets/* --draft --generate-notes --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
