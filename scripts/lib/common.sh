# shellcheck shell=bash
# Shared by the scripts one folder up.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

fail() {
  echo "error: $*" >&2
  exit 1
}

# Builds the server with the given cargo options and prints its path, wherever cargo put it. Needs Node.js.
build_server() {
  cargo build --locked --manifest-path "$root/server/Cargo.toml" --bin skill-lsp \
    --message-format json-render-diagnostics "$@" |
    node -e '
      const lines = require("fs").readFileSync(0, "utf8").split("\n").filter(Boolean);
      const built = lines.map((line) => JSON.parse(line).executable).findLast(Boolean);
      if (built) console.log(built); else process.exit(1);
    '
}

# Installs the npm packages unless they are newer than the lock file. None needs its install script.
install_node_packages() {
  [[ $root/editors/node_modules/.package-lock.json -nt $root/editors/package-lock.json ]] && return
  (cd "$root/editors" && npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error)
}

# Prints the path of SKILL_LSP_SERVER, or else of the debug build.
server_under_test() {
  local server=${SKILL_LSP_SERVER:-}
  [[ -n $server ]] || server=$(build_server --profile dev) || return
  [[ $server == /* ]] || server=$root/$server
  [[ -x $server ]] || fail "there is no server at $server"
  echo "$server"
}
