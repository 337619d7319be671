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
      SERVER: built/skill-lsp${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: rustup target add "$TARGET"
      - run: python -m pip install maturin==1.12.6
      - name: Build the wheel, and take from it the binary for the other packages
        run: |
          options=(--profile dist --target "$TARGET" --out built)
          # A static binary runs with either C library, and pip goes by these tags.
          [[ $RUNNER_OS != Linux ]] || options+=(--compatibility manylinux_2_17 musllinux_1_2)
          maturin build "${options[@]}"
          python -m zipfile --extract built/*.whl wheel
          install -m 755 wheel/*.data/scripts/skill-lsp* "$SERVER"
      - name: Try the wheel
        run: |
          python -m pip install --no-index built/*.whl
          test "$(skill-lsp --version)" = "skill-lsp ${GITHUB_REF_NAME#v}"
          skill-lsp check fixtures/valid
      - name: Check that +crt-static in .cargo/config.toml took effect
        if: runner.os == 'Windows'
        run: test "$(grep -aci vcruntime140.dll "$SERVER")" = 0
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: built
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v7
        with:
          path: ${{ runner.temp }}/built
      - name: Try the npm packages
        run: |
          export SKILL_LSP_SERVER=$RUNNER_TEMP/built/linux-x64/skill-lsp
          chmod +x "$SKILL_LSP_SERVER"
          scripts/check-packaging npm
      - name: Pack each platform's binary
        run: |
          export IMAGES_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/raw/$GITHUB_REF_NAME/editors/vscode"
          scripts/package-npm assets
          for server in "$RUNNER_TEMP"/built/*/skill-lsp*; do
            folder=$(dirname "$server")
            platform=$(basename "$folder")
            cp "$folder"/*.whl assets
            scripts/package-archive assets "$server" "$platform"
            scripts/package-npm assets "$server" "$platform"
            scripts/package-extension "$server" "assets/skill-lsp-$GITHUB_REF_NAME-$platform.vsix" "$platform"
          done
          scripts/write-checksums assets
      - run: gh release create "$GITHUB_REF_NAME" assets/* --draft --generate-notes --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/upload-artifact@v6
        with:
          name: assets
          path: assets

  # A job for each registry, so that one that fails can be run again alone. Without its secret, a job does nothing.
  publish:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          - { registry: pypi, secret: PYPI_TOKEN }
          - { registry: npm, secret: NPM_TOKEN }
          - { registry: marketplace, secret: VSCE_PAT }
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      PUBLISH_TO: ${{ secrets[matrix.secret] != '' && matrix.registry || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v7
        with:
          name: assets
          path: assets
      - if: env.PUBLISH_TO == 'pypi'
        run: pipx run maturin==1.12.6 upload --non-interactive --skip-existing assets/*.whl
        env:
          MATURIN_PYPI_TOKEN: ${{ secrets.PYPI_TOKEN }}
      - if: env.PUBLISH_TO == 'npm'
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          version=${GITHUB_REF_NAME#v}
          # The launcher goes last, so that nobody installs it before its binaries are there.
          for package in ./assets/skill-lsp-{linux,darwin,win32}-*.tgz "./assets/skill-lsp-$version.tgz"; do
            # npm refuses a version twice, so a second run passes over the files that the first one published.
            published=$(npm view "$(basename "$package" "-$version.tgz")@$version" dist.shasum 2>/dev/null || true)
            [[ $published == "$(sha1sum <"$package" | cut -d ' ' -f 1)" ]] || npm publish "$package"
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
      - if: env.PUBLISH_TO == 'marketplace'
        run: |
          npm ci --prefix editors --ignore-scripts
          editors/node_modules/.bin/vsce publish --skip-duplicate --packagePath assets/*.vsix
        env:
          VSCE_PAT: ${{ secrets.VSCE_PAT }}
