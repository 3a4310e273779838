name: Weekly audit
on:
  schedule:
    - cron: "23 6 * * 1"
  workflow_dispatch:
permissions: {}
concurrency: weekly

jobs:
  # The vendors' engines run here, so this job can write nothing.
  run:
    runs-on: ubuntu-latest
    permissions: { contents: read }
    strategy:
      matrix: { shard: [1, 2, 3] }
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: ./
        with:
          shard: ${{ matrix.shard }}/3
          experiments: true
          excerpts: false
          search-token: ${{ secrets.SEARCH_TOKEN }}

  check:
    needs: run
    runs-on: ubuntu-latest
    permissions: { contents: write, issues: write }
    # An artifact outlives its attempt, so each attempt names its own.
    outputs: { pages: "pages-${{ github.run_attempt }}" }
    steps:
      - uses: actions/checkout@v6
      - uses: ./
        with: { merge: true, commit: true, issues: true, site: site }
      - if: ${{ !cancelled() }}
        uses: actions/upload-pages-artifact@v5
        with: { path: site, name: "pages-${{ github.run_attempt }}" }

  # A claim that broke fails `check`, and the pages should show it.
  publish:
    needs: check
    if: ${{ !cancelled() && needs.check.result != 'skipped' }}
    runs-on: ubuntu-latest
    permissions: { pages: write, id-token: write }
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v5
        with: { artifact_name: "${{ needs.check.outputs.pages }}" }
