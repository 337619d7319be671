name: skill-lsp
description: Checks Agent Skills (SKILL.md) and annotates the pull request with the findings.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Repositories, skill folders or files to check, one on each line. The default is the whole repository.
    default: ""
  targets:
    description: The clients that the skills must work in, separated by spaces or commas.
    default: ""
  strict:
    description: Check for publishing (true or false).
    default: "false"
  deny-warnings:
    description: Fail on warnings too (true or false).
    default: "false"
  baseline:
    description: A file written by `skill-lsp check --write-baseline`. Only new findings then count.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      name: Identify the source
      shell: bash
      env:
        # Read in the first step: in a nested action, it names that action.
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action-source" >>"$GITHUB_OUTPUT"'
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/skill-lsp
        key: skill-lsp-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    # Saved before the check, so that a run with findings keeps its binary too.
    - name: Download or build skill-lsp
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        SKILL_LSP_PREFIX: ${{ runner.temp }}/skill-lsp
        SKILL_LSP_REPOSITORY: ${{ steps.source.outputs.repository }}
      run: '"$GITHUB_ACTION_PATH/scripts/fetch-and-run" --version'
    - uses: actions/cache/save@v5
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/skill-lsp
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Check skills
      shell: bash
      env:
        SKILL_LSP_PREFIX: ${{ runner.temp }}/skill-lsp
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_DENY_WARNINGS: ${{ inputs.deny-warnings }}
        INPUT_BASELINE: ${{ inputs.baseline }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
