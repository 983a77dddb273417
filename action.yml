# The pull request's title and description are a stranger's text. They are read from the event's file, and never
# become part of a script. Nothing here needs a secret or a token that can write.
name: Council
description: Checks a pull request's description against its diff and its test reports.

inputs:
  results:
    description: The JUnit XML reports of the tests, one path or glob on each line.
    default: ""
  fail-on:
    description: "`concern` fails on a disputed claim or a serious concern, and `disputed` only on a disputed claim."
    default: concern
  depth:
    description: "`checks` needs no key. `quick`, `standard` and `deep` also ask the reviewers whose keys are set."
    default: checks
  program:
    description: The path of an installed `council`. Without it, the action builds its own version and caches that.
    default: ""

runs:
  using: composite
  steps:
    - name: Identify this version
      id: version
      if: inputs.program == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.lock Cargo.toml prompts src -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >>"$GITHUB_OUTPUT"

    - name: Restore an earlier build
      id: cache
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/council
        key: council-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.digest }}

    - name: Build
      if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        # In the checkout, Cargo would obey the pull request's own settings.
        cd "$GITHUB_ACTION_PATH"
        rustup toolchain install stable --profile minimal --no-self-update
        cargo +stable install --locked --no-default-features --path . --root "$RUNNER_TEMP/council"

    # The build is saved now, since a job that fails saves no cache at its end.
    - name: Save the build
      if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/council
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Review the pull request
      shell: bash
      env:
        PROGRAM: ${{ inputs.program }}
        RESULTS: ${{ inputs.results }}
        FAIL_ON: ${{ inputs.fail-on }}
        DEPTH: ${{ inputs.depth }}
      run: |
        if [ -z "${GITHUB_BASE_REF:-}" ]; then
          echo "::error title=Council::This action checks pull requests. Run it on the pull_request event."
          exit 2
        fi
        flags=(--base "origin/$GITHUB_BASE_REF" --depth "$DEPTH" --fail-on "$FAIL_ON" --format github)
        # The lines are expanded as globs. One that matches nothing stays as it is, and Council reports it as missing.
        shopt -s globstar 2>/dev/null || true
        IFS=$'\n'
        for report in $RESULTS; do
          flags+=("--results=$report")
        done
        export COUNCIL_REVIEWS_DIR=${COUNCIL_REVIEWS_DIR:-$RUNNER_TEMP/council-reviews}
        jq -r '.pull_request | .title, "", .body // ""' "$GITHUB_EVENT_PATH" >"$RUNNER_TEMP/council-description.md"
        "${PROGRAM:-$RUNNER_TEMP/council/bin/council}" review "$RUNNER_TEMP/council-description.md" "${flags[@]}"
