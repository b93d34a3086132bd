name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  cpu-only:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /home/runner/.local/bin/micromamba
      - run: bash .ci/run
