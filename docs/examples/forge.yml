# Copy this to .github/workflows/forge.yml, and fill in the two values under `env`.
name: Forge

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Forge is not on npm, so it is built from its source. Name a repository that you trust, and a full commit hash in it.
  FORGE_REPOSITORY: ''
  FORGE_COMMIT: ''

jobs:
  instructions:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - name: Require Forge's source
        if: env.FORGE_REPOSITORY == '' || env.FORGE_COMMIT == ''
        run: |
          echo '::error::Set FORGE_REPOSITORY and FORGE_COMMIT in this workflow.'
          exit 1
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/checkout@v5
        with:
          repository: ${{ env.FORGE_REPOSITORY }}
          ref: ${{ env.FORGE_COMMIT }}
          path: forge-source
          persist-credentials: false
      # Outside the checkout, so that Forge's own files are not audited as the project's.
      - name: Build Forge
        run: |
          mv forge-source "$RUNNER_TEMP/forge"
          cd "$RUNNER_TEMP/forge"
          npm ci
      # With `fetch-depth: 0` the audit also finds the paths that the history removed.
      - uses: actions/checkout@v5
        id: project
        with:
          persist-credentials: false
      - name: Audit the instruction files
        run: node "$RUNNER_TEMP/forge/dist/cli.js" audit --annotate --fail-on stale,contradiction,not_loaded
      - name: Check the skills and the shared lessons
        if: ${{ !cancelled() && steps.project.outcome == 'success' }}
        run: node "$RUNNER_TEMP/forge/dist/cli.js" check --annotate
