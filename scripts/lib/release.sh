# shellcheck shell=bash
# The names in a release, for the scripts that write one and the script that reads it. Runs on macOS's bash 3.2.
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# As Node.js and VS Code name them.
platforms=(linux-x64 linux-arm64 darwin-x64 darwin-arm64 win32-x64 win32-arm64)

version=$(sed -n '/^\[workspace\.package\]/,/^\[/s/^version = "\(.*\)"$/\1/p' "$root/Cargo.toml")
[[ -n $version ]] || fail "Cargo.toml has no version under [workspace.package]"

host_platform() {
  local system processor
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=darwin ;;
    MINGW* | MSYS* | CYGWIN*) system=win32 ;;
    *) system=$(uname -s) ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) processor=x64 ;;
    aarch64 | arm64) processor=arm64 ;;
    *) processor=$(uname -m) ;;
  esac
  echo "$system-$processor"
}

require_platform() {
  [[ " ${platforms[*]} " == *" $1 "* ]] || fail "there is no platform $1. The platforms are: ${platforms[*]}"
}

program_name() {
  if [[ $1 == win32-* ]]; then echo skill-lsp.exe; else echo skill-lsp; fi
}

archive_name() {
  if [[ $1 == win32-* ]]; then echo "skill-lsp-v$version-$1.zip"; else echo "skill-lsp-v$version-$1.tar.gz"; fi
}

source_list_name() {
  echo "skill-lsp-v$version-sources.txt"
}

# Prints a line of SHA256SUMS for each file, the same on every system.
checksums() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi | sed 's/ \*/  /'
}

# Prints the checksum of standard input.
checksum() {
  checksums - | cut -d ' ' -f 1
}

# Prints the checksum of each file that the binary is built from. This tells whether a checkout is the released code,
# which the version does not: later commits keep it, and an action's checkout has no git history to ask.
source_list() (
  cd "$root" || exit
  local files=() file
  shopt -s nullglob
  while IFS= read -r file; do
    files+=("$file")
  done < <(find Cargo.toml Cargo.lock .cargo/*.toml server/Cargo.toml server/*.rs server/src server/builtin \
    -type f ! -name .DS_Store ! -path 'server/src/tests/*' | LC_ALL=C sort)
  checksums "${files[@]}"
)
