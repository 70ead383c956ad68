name: stile review
description: Find copied and unused code and needless dependencies in a pull request.

inputs:
  base:
    description: The branch of origin to compare with.
    default: ${{ github.base_ref }}
  args:
    description: More arguments for stile review, split at white space.
    default: ""

runs:
  using: composite
  steps:
    # stile itself never fetches.
    - name: Fetch what the review reads
      shell: bash
      env:
        BASE: ${{ inputs.base }}
      run: |
        if ! git check-ref-format "refs/heads/$BASE"; then
          echo "::error::stile needs a branch to compare with: run it on a pull request, or set the input base"
          exit 2
        fi
        base="refs/remotes/origin/$BASE"
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin "+refs/heads/$BASE:$base"
        elif ! git show-ref --quiet --verify "$base"; then
          git fetch --quiet --no-tags --no-recurse-submodules origin "+refs/heads/$BASE:$base"
        fi
        git diff --shortstat "$base...HEAD" -- # in a partial clone, this fetches the earlier files

    - uses: actions/setup-go@v5
      with:
        go-version: stable
        cache: false

    - name: Build stile
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/stile/" ./cmd/stile
      env:
        # The job's own settings are for its own code.
        CGO_ENABLED: "1"
        GOARCH: ""
        GOFLAGS: ""
        GOOS: ""
        GOWORK: "off"

    - name: Review
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
      run: |
        read -ra args <<<"${ARGS//$'\n'/ }"
        "$RUNNER_TEMP/stile/stile" review --base "refs/remotes/origin/$BASE" --format github "${args[@]}"
