name: Release
on:
  push:
    tags: ["v*"]
permissions: { contents: read }

jobs:
  wheel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - run: .ci/wheel "${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v6
        with: { name: dist, path: dist }
