name: Test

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
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      # The Linux image has Chrome and conda, with which the editor tests would choose code-server.
      FORGE_EDITOR: desktop
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - name: Test, on a virtual display
        if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum --server-args='-screen 0 1920x1200x24' npm test
      - name: Test
        if: runner.os != 'Linux'
        run: npm test
      - name: Test what is particular to Windows
        if: runner.os == 'Windows' && !cancelled()
        run: npm run test:windows
      - name: Keep the editor's screenshots
        if: failure()
        uses: actions/upload-artifact@v5
        with:
          name: screenshots-${{ matrix.os }}
          path: .cache/screenshots
          include-hidden-files: true
          if-no-files-found: ignore
