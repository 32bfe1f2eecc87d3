name: Tests
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # The tests expect the faults of this release's drivers.
    container: debian:12
    timeout-minutes: 60
    steps:
      # The linter asks git for the files, and without git the checkout is a bare tree.
      - run: |
          apt-get update && apt-get install --yes --no-install-recommends git ca-certificates
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v7
      - run: .ci/run
