name: llrefine
description: Check that LLVM IR transformations are correct, and annotate those that are not
inputs:
  command:
    description: build, verify, passes, lit or merge
    default: lit
  arguments:
    description: The paths and flags, one on each line. No shell reads them
    required: true
  report:
    description: Where to write the JSON report
    default: llrefine.json
outputs:
  exit-code:
    description: 0 passed, 1 miscompile, 2 bad input, 3 undecided
    value: ${{ steps.check.outputs.exit-code }}
runs:
  using: composite
  steps:
    - id: build
      name: Identify the build
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        key=$(find Cargo.toml Cargo.lock crates src -type f -print0 | sort -z | xargs -0 cat | git hash-object --stdin)
        echo "key=$key" >> "$GITHUB_OUTPUT"
    - name: Restore llrefine and its results
      uses: actions/cache@v4
      with:
        # llrefine loads the Z3 that its build fetched, so the two are kept together.
        path: |
          ~/.cache/llrefine
          ~/.local/share/llrefine
        key: llrefine-${{ runner.os }}-${{ runner.arch }}-${{ steps.build.outputs.key }}-${{ github.run_id }}-${{ strategy.job-index }}
        restore-keys: llrefine-${{ runner.os }}-${{ runner.arch }}-${{ steps.build.outputs.key }}-
    - id: check
      name: Run llrefine
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        REPORT: ${{ inputs.report }}
        BUILD: ${{ steps.build.outputs.key }}
      run: |
        root="$HOME/.cache/llrefine/action/$BUILD"
        [ -x "$root/bin/llrefine" ] ||
          XDG_DATA_HOME="$HOME/.local/share" cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$root"
        echo "$root/bin" >> "$GITHUB_PATH"
        "$GITHUB_ACTION_PATH/scripts/action" "$root/bin/llrefine"
