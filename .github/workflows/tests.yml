name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The other tests need bubblewrap, or the stand-in for nixpkgs, which is made of Debian's programs.
  macos:
    runs-on: macos-15
    timeout-minutes: 60
    env:
      HOOKPROOF_TEST_BASH: /bin/bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: brew install mawk
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - name: The sandbox, the tracer and the sample projects
        run: npx vitest run --project main test/run/sandbox/seatbelt test/run/old-bash test/run/control test/projects
      - name: The prologue
        if: ${{ !cancelled() }}
        # Some of these need Linux, and with CI set a skipped test fails.
        run: CI='' npx vitest run --project main test/hook/wrap
