# Splits one run over four machines, and gates on the whole. llrefine is checked out in third-party/llrefine.
name: Verify all tests
on: workflow_dispatch
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: ./third-party/llrefine
        continue-on-error: true
        with:
          report: shard-${{ matrix.shard }}.json
          arguments: |
            llvm/test/Transforms
            --from-checks
            --shard=${{ matrix.shard }}/4
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
  gate:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - uses: ./third-party/llrefine
        with:
          command: merge
          arguments: |
            shard-1.json
            shard-2.json
            shard-3.json
            shard-4.json
            --baseline=llrefine-baseline.json
