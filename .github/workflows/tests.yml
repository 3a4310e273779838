name: Tests
on: [push, pull_request]
permissions: { contents: read }

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - name: Allow the user namespace that experiments run in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
        env:
          # A fork's pull request runs no vendor's engine.
          SKIP_ENGINES: ${{ github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name != github.repository }}
