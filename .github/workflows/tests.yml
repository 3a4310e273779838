name: Tests
on: [push, pull_request]
permissions: { contents: read }

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-python@v6
        with:
          # The newest and the oldest that we support. The last one is the default.
          python-version: |
            3.14
            3.11
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"
      - name: Allow the user namespace that experiments run in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
        env:
          # A fork's pull request runs no vendor's engine.
          SKIP_ENGINES: ${{ github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name != github.repository }}
