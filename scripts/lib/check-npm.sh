# shellcheck shell=bash disable=SC2154
# The part of scripts/check-packaging, whose variables it uses, for the npm packages.

check_npm() {
  local packs=$scratch/npm-packs project=$scratch/npm-project platform binary overrides=()
  "$source/scripts/package-npm" "$packs" >/dev/null
  for platform in "${platforms[@]}"; do
    # The other platforms' packages are there for npm to pass over.
    if [[ $platform == "$(host_platform)" ]]; then binary=$server; else binary=$root/LICENSE; fi
    "$source/scripts/package-npm" "$packs" "$binary" "$platform" >/dev/null
    overrides+=("overrides.skill-lsp-$platform=file:$packs/skill-lsp-$platform-$version.tgz")
  done

  mkdir "$project" "$scratch/only-node"
  ln -s "$(node -p process.execPath)" "$scratch/only-node/node"
  echo '{}' >"$project/package.json"
  (cd "$project" && npm pkg set "${overrides[@]}")
  local install=(npm install --prefix "$project" --offline --cache "$scratch/npm-cache" --no-audit --no-fund --silent)
  "${install[@]}" "$packs/skill-lsp-$version.tgz"
  local installed=("$project"/node_modules/skill-lsp-*) launcher=$project/node_modules/.bin/skill-lsp signal
  [[ ${installed[*]##*/} == "skill-lsp-$(host_platform)" ]] || fail "npm installed ${installed[*]##*/}"

  expect_working_package "$project/node_modules/.bin:$scratch/only-node"
  expect 2 'no-such-client' "$launcher" check --target no-such-client valid
  for signal in SIGINT SIGTERM SIGHUP; do
    STOP_WITH=$signal node "$root/scripts/lib/lsp-exchange.mjs" "$launcher"
  done

  echo 'Object.defineProperty(process, "arch", { value: "s390x" });' >"$scratch/s390x.cjs"
  expect 2 'no binary for .*-s390x' node --require "$scratch/s390x.cjs" "$launcher" --version
  chmod -x "${installed[0]}/skill-lsp"
  expect 2 'cannot run .*EACCES' "$launcher" --version
  rm -r "$project/node_modules"
  "${install[@]}" --omit=optional
  expect 2 "skill-lsp-$(host_platform), which holds the binary, is not installed" "$launcher" --version
}
