# Gates a pull request on the opt that it builds. llrefine is checked out in third-party/llrefine.
name: Verify transformations
on: pull_request
permissions:
  contents: read
jobs:
  changed-tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: true
      - run: cmake -S llvm -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --target opt --parallel 4
      - uses: ./third-party/llrefine
        with:
          command: lit
          arguments: |
            llvm/test/Transforms
            --opt=build/bin/opt
            --changed-since=origin/${{ github.base_ref }}
            --fail-on=miscompile
