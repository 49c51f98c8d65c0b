# Copy to .github/workflows/hooks.yml, in a repository that has hookproof among its devDependencies.
name: Hooks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  scan:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          # Hooks can read the project, and the token would otherwise lie in .git/config.
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install bubblewrap
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          # Ubuntu 24.04 otherwise denies it the user namespace that it needs.
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - name: Prove the hooks
        run: npx --no-install hookproof scan --format github
