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
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/vendorprobe@main # replace OWNER with the account that hosts vendorprobe
        with: { commit: true, issues: true, site: site }
      - if: ${{ !cancelled() && vars.PUBLISH == 'true' }}
        uses: actions/upload-pages-artifact@v4
        with: { path: site }

  # To publish: set the source of Pages to GitHub Actions, and the repository variable PUBLISH to true.
  publish:
    needs: check
    if: ${{ !cancelled() && vars.PUBLISH == 'true' }}
    runs-on: ubuntu-latest
    permissions: { pages: write, id-token: write }
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
