name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a glibc as new as its builder's, so the builder is GitHub's oldest supported Ubuntu.
        system: [ubuntu-24.04, windows-latest, macos-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the libraries that Qt needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends libegl1 libgl1 libdbus-1-3 libfontconfig1 \
            libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 \
            libxkbcommon-x11-0
      - name: Test
        # The phone page is the same everywhere, and its tests need a chromium on the PATH.
        run: python packaging/start.py test ${{ runner.os != 'Linux' && '--ignore=tests/web' || '' }}
      - name: Test the phones' server
        if: runner.os != 'Linux'
        run: python packaging/start.py test tests/web/test_server.py tests/web/test_invite.py
      - name: Build the bundle
        run: python packaging/start.py bundle
      - name: Roll with the bundle
        run: dist/table-companion/table-companion roll 4d6kh3 --faces 1,2,3,4
      - name: Pack it
        # An artifact would lose the files' modes and links.
        run: |
          if [ -d "dist/Table Companion.app" ]; then made="Table Companion.app"; else made=table-companion; fi
          tar -czf table-companion.tar.gz -C dist "$made"
      - uses: actions/upload-artifact@v6
        if: matrix.python == '3.11'
        with:
          name: table-companion-${{ runner.os }}
          path: table-companion.tar.gz
