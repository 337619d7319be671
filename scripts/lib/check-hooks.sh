# shellcheck shell=bash disable=SC2154
# The part of scripts/check-packaging, whose variables it uses, for the GitHub Action and the pre-commit hooks.

# Usage: write_skill FOLDER [FRONTMATTER_LINE]
write_skill() {
  mkdir -p "$1/references"
  printf '%s\n' --- "name: $(basename "$1")" "description: Ties knots. Use when a rope must hold." ${2:+"$2"} --- \
    "" "Read [the list](references/list.md)." >"$1/SKILL.md"
  echo "# Knots" >"$1/references/list.md"
}

# Usage: write_stub FOLDER PROGRAM CODE
write_stub() {
  mkdir -p "$1"
  printf '#!/usr/bin/env bash\n%s\n' "$3" >"$1/$2"
  chmod +x "$1/$2"
}

# Serves a release of the copy on loopback until the check ends. Sets `work`, `site`, `address` and `assets`.
# A build then ends with status 42, so that no check can take one for a download.
serve_release() {
  work=$(mktemp -d "$scratch/work-XXXXXX")
  site=$work/site
  assets=$site/owner/skill-lsp/releases/download/v$version
  # A script in the archive, since compressing a debug build takes seconds.
  write_stub "$work" released "exec $(printf %q "$server") \"\$@\""
  "$source/scripts/package-archive" "$assets" "$work/released" "$(host_platform)"
  "$source/scripts/write-checksums" "$assets"

  mkfifo "$work/address"
  (cd "$site" && exec node "$root/scripts/lib/serve-folder.mjs" >"$work/address") &
  web_server=$!
  trap 'kill "$web_server"' EXIT
  read -r address <"$work/address"

  write_stub "$work/bin" cargo 'exit 42'
  export PATH=$work/bin:$PATH no_proxy=127.0.0.1
}

# Usage: first_use [VARIABLE=VALUE...]
first_use() {
  rm -rf "$work/prefix"
  env SKILL_LSP_PREFIX="$work/prefix" "$@" "$work/clone/scripts/fetch-and-run" --version
}

check_download() {
  serve_release
  local clone=$work/clone works="^skill-lsp $version\$" archive origin file
  archive=$assets/$(archive_name "$(host_platform)")
  git clone --quiet "$source" "$clone"
  expect 42 'no address of its releases' first_use
  expect 0 "$works" first_use SKILL_LSP_REPOSITORY="$address/owner/skill-lsp"
  expect 1 'must be an http' first_use SKILL_LSP_REPOSITORY=owner/skill-lsp

  # This curl only tells what it was asked for.
  write_stub "$work/offline" curl "echo \"asked for \${*: -1}\" >&2; exit 22"
  for origin in git@host.invalid:a/b.git ssh://git@host.invalid:22/a/b https://me:secret@host.invalid/a/b.git/; do
    git -C "$clone" remote set-url origin "$origin"
    expect 42 "asked for https://host.invalid/a/b/releases/download/v$version/SHA256SUMS" \
      first_use PATH="$work/offline:$PATH"
  done

  git -C "$clone" remote set-url origin "$address/owner/skill-lsp.git"
  expect 0 "$works" first_use GIT_DIR="$source/.git"
  expect 42 'no address of its releases' first_use SKILL_LSP_REPOSITORY=none
  expect 42 'no release was found.*404' first_use SKILL_LSP_REPOSITORY="$address/owner/fork"

  # A revision ahead of the tag has the release's version.
  echo >>"$clone/README.md"
  expect 0 "$works" first_use
  for file in server/src/main.rs server/builtin/skill-lsp-authoring/SKILL.md Cargo.lock; do
    echo >>"$clone/$file"
    expect 42 'not the code that was released' first_use
    git -C "$clone" checkout --quiet -- "$file"
  done

  write_stub "$work/windows" uname "[[ \$1 == -s ]] && echo MINGW64_NT-10.0 || echo x86_64"
  expect 42 'no binary for win32-x64' first_use PATH="$work/windows:$PATH"
  "$source/scripts/package-archive" "$assets" "$work/released" win32-x64
  "$source/scripts/write-checksums" "$assets"
  expect 0 "$works" first_use PATH="$work/windows:$PATH"

  write_stub "$work" other "touch $(printf %q "$work/ran")"
  "$source/scripts/package-archive" "$assets" "$work/other" "$(host_platform)"
  expect 1 'but SHA256SUMS says' first_use
  [[ ! -e $work/ran && ! -e $work/prefix ]] || fail "a binary with a wrong checksum was run or kept"
  rm "$archive"
  expect 1 'could not be downloaded' first_use
}

check_build_without_release() {
  expect 0 '^Building skill-lsp once' env SKILL_LSP_PREFIX="$scratch/built" "$source/scripts/fetch-and-run" --version
  expect_working_server "$scratch/built/bin/skill-lsp"
}

check_github_action() {
  serve_release
  # An action's checkout is an archive, with no origin to ask.
  mkdir "$work/action"
  git -C "$source" archive HEAD | tar -C "$work/action" -xf -
  local scripts=$work/action/scripts repository
  local action=$scripts/github-action
  export SKILL_LSP_PREFIX=$work/prefix GITHUB_SERVER_URL=$address ACTION_REPOSITORY=owner/skill-lsp
  expect 0 '^hash=[0-9a-f]{64}$' "$scripts/github-action-source"
  expect 0 '^repository=none$' env SKILL_LSP_REPOSITORY=none "$scripts/github-action-source"
  expect 0 '^repository=$' env ACTION_REPOSITORY= "$scripts/github-action-source"
  repository=$("$scripts/github-action-source" | sed -n 's/^repository=//p')
  expect 0 '^Downloaded' env SKILL_LSP_REPOSITORY="$repository" "$scripts/fetch-and-run" --version

  write_skill "odd \$(name)/knots" "category: rope"
  expect 1 '^::error file=demo/' env INPUT_PATHS=$'valid\ndemo\n' "$action"
  export INPUT_PATHS="odd \$(name)"
  expect 0 '^::warning file=odd' env INPUT_TARGETS="codex, claude-code" INPUT_STRICT=false "$action"
  expect 1 '^::warning file=odd' env INPUT_DENY_WARNINGS=true "$action"
  expect 1 '^::error file=odd' env INPUT_STRICT=true "$action"
  expect 2 'no-such-client' env INPUT_TARGETS=no-such-client "$action"
  expect 1 'must be true or false' env INPUT_STRICT=yes "$action"
  "$scripts/fetch-and-run" check --strict --write-baseline known.json "$INPUT_PATHS" >/dev/null
  expect 0 '' env INPUT_STRICT=true INPUT_BASELINE=known.json "$action"
}

check_pre_commit() {
  serve_release
  git clone --quiet --bare "$source" "$site/owner/skill-lsp.git"
  git -C "$site/owner/skill-lsp.git" repack -adq
  git -C "$site/owner/skill-lsp.git" update-server-info

  export PRE_COMMIT_HOME=$work/pre-commit
  mkdir hooked
  cd hooked || exit
  write_skill tools/knots
  write_skill tools/hitches "license: [MIT]"
  echo "Not part of a skill." >notes.txt
  cat >.pre-commit-config.yaml <<CONFIG
repos:
  - repo: $address/owner/skill-lsp.git
    rev: $(git -C "$source" rev-parse HEAD)
    hooks: [{ id: skill-lsp }, { id: skill-lsp-system }]
CONFIG
  commit_all .
  expect 0 '^Downloaded' pre-commit run skill-lsp --verbose --files notes.txt tools/knots/SKILL.md
  # Later runs need no release.
  rm -r "$assets"
  expect 0 'Passed' pre-commit run skill-lsp --files notes.txt
  expect 1 'field-type' pre-commit run skill-lsp --files tools/hitches/references/list.md

  local fetched=("$PRE_COMMIT_HOME"/repo*/.tools/fetched/bin)
  expect 1 'field-type' env PATH="${fetched[0]}:$PATH" pre-commit run skill-lsp-system --all-files
}
