name: vendorprobe
on:
  schedule:
    - cron: "23 6 * * 1"
  workflow_dispatch:
permissions: {}
concurrency: vendorprobe

jobs:
  check:
    runs-on: ubuntu-latest
    permissions: { contents: write, issues: write }
    # An artifact outlives its attempt, so each attempt names its own.
    outputs: { pages: "pages-${{ github.run_attempt }}" }
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/vendorprobe@main # replace OWNER with the account that hosts vendorprobe
        with: { commit: true, issues: true, site: site }
      - if: ${{ !cancelled() && vars.PUBLISH == 'true' }}
        uses: actions/upload-pages-artifact@v5
        with: { path: site, name: "pages-${{ github.run_attempt }}" }

  # To publish: set the source of Pages to GitHub Actions, and the repository variable PUBLISH to true.
  publish:
    needs: check
    if: ${{ !cancelled() && vars.PUBLISH == 'true' }}
    runs-on: ubuntu-latest
    permissions: { pages: write, id-token: write }
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v5
        with: { artifact_name: "${{ needs.check.outputs.pages }}" }
