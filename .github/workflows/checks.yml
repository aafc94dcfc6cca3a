name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm

      # The journeys need code-server, which micromamba fetches. The runner already has Chrome.
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: runner.os == 'Linux'
        name: Every check
        run: .ci/run

      # Elsewhere, the host suite downloads desktop VS Code, and checks the terminal and the git that it gives an agent.
      # The unit suite covers shims, renames and child processes. One suite's failure does not hide the next one's result.
      - if: runner.os != 'Linux'
        id: install
        run: npm ci --include=dev --no-audit --no-fund
      - if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: npm test -- unit
      - if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: npm test -- host
      - if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: npm run test:package
      - if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: npm run test:agents
