name: vendorprobe
description: Check an audit's claims, record the run, and fail only when a claim has really changed.

inputs:
  audit:
    description: The audit file, or its folder.
    default: .
  reports:
    description: The folder that holds the runs.
    default: reports
  commit:
    description: "Commit and push the run's record. Needs `contents: write`."
    default: "false"
  issues:
    description: "Keep one issue per broken claim. Needs `issues: write`."
    default: "false"
  allow-inconclusive:
    description: Pass rows that could not be checked, unless they last failed.
    default: "true"
  excerpts:
    description: Record the vendors' passages. Without them, a change is shown by its place alone.
    default: "true"
  experiments:
    description: Install and run the vendors' engines. Give such a job no permission to write.
    default: "false"
  render:
    description: Install Playwright, for corpora with `render = true`. It drives the runner's own Chrome.
    default: "false"
  site:
    description: Build the comparison pages into this folder.
    default: ""
  site-url:
    description: Where those pages will be published, for the links in the feed and the tables to embed.
    default: ""
  shard:
    description: Run only part I/N, and keep it as an artifact for a job with `merge`. Nothing is checked or committed.
    default: ""
  merge:
    description: Join this workflow's shards instead of running.
    default: "false"
  token:
    description: For the issues, and for GitHub's API unless there is a `search-token`.
    default: ${{ github.token }}
  search-token:
    description: A personal token for code search, which limits the workflow's own token more harshly.
    default: ""

outputs:
  run:
    description: The run's folder.
    value: ${{ steps.run.outputs.folder }}

# Inputs reach the shell through `env` alone, so that none is read as a command.
# setup-python leaves the job's environment alone, so each step says where that Python's library is.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        RENDER: ${{ inputs.render }}
        EXPERIMENTS: ${{ inputs.experiments }}
      run: |
        export LD_LIBRARY_PATH=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        EXTRA=
        [[ $RENDER != true ]] || EXTRA='[render]'
        [[ $EXPERIMENTS != true ]] || EXTRA="[mcp${EXTRA:+,render}]"
        "$PYTHON" -m venv "$RUNNER_TEMP/vendorprobe"
        "$RUNNER_TEMP/vendorprobe/bin/pip" install -q -r "$GITHUB_ACTION_PATH/requirements.txt" "$GITHUB_ACTION_PATH$EXTRA"

    - if: inputs.merge == 'true'
      uses: actions/download-artifact@v7
      with:
        pattern: vendorprobe-shard-*
        path: ${{ runner.temp }}/vendorprobe-shards

    - id: run
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        AUDIT: ${{ inputs.audit }}
        REPORTS: ${{ inputs.reports }}
        EXCERPTS: ${{ inputs.excerpts }}
        EXPERIMENTS: ${{ inputs.experiments }}
        SHARD: ${{ inputs.shard }}
        MERGE: ${{ inputs.merge }}
        GITHUB_TOKEN: ${{ inputs.search-token || inputs.token }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
      run: |
        export LD_LIBRARY_PATH=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        bin=$RUNNER_TEMP/vendorprobe/bin
        trusted=true
        if [[ $GITHUB_EVENT_NAME == pull_request* && $HEAD_REPOSITORY != "$GITHUB_REPOSITORY" ]]; then
          echo "A fork's pull request: no token, experiments, commit or issues."
          trusted=false
          unset GITHUB_TOKEN GH_TOKEN
        fi
        if [[ $MERGE == true ]]; then
          shards=$RUNNER_TEMP/vendorprobe-shards
          # An only artifact is unpacked without a folder of its own.
          if [[ -e $shards/run.json ]]; then call=(merge -- "$shards"); else call=(merge -- "$shards"/*); fi
        else
          call=(run)
          [[ -z $SHARD ]] || call+=("--shard=$SHARD")
          [[ $EXCERPTS == true ]] || call+=(--no-excerpts)
          if [[ $EXPERIMENTS == true && $trusted == true ]]; then
            call+=(--experiments)
            # Ubuntu restricts the user namespace that cuts an engine off from the network.
            setting=kernel.apparmor_restrict_unprivileged_userns=0
            isolates() { unshare --user --map-root-user --net true 2>/dev/null; }
            isolates || [[ $RUNNER_ENVIRONMENT != github-hosted ]] || sudo -n sysctl -qw "$setting" || true
            if ! isolates; then
              echo "::error::Experiments need Linux user namespaces. On Ubuntu, run: sudo sysctl -w $setting"
              exit 1
            fi
            # It hides the checkout, and the token in it, from an engine. Without it each row says so.
            if ! command -v bwrap >/dev/null && [[ $RUNNER_ENVIRONMENT == github-hosted ]]; then
              { sudo -n apt-get -qq update && sudo -n apt-get -qq install -y bubblewrap; } >/dev/null || true
            fi
          fi
          call+=(-- "$AUDIT")
        fi
        # 3 is a run in which nothing could be checked. It is recorded, and `check` judges it.
        "$bin/vendorprobe" "${call[0]}" --json "--out=$REPORTS" "${call[@]:1}" >"$RUNNER_TEMP/run.json" || (($? == 3))
        id=$("$bin/python" -Ic 'import json, sys; print(json.load(sys.stdin)["id"])' <"$RUNNER_TEMP/run.json")
        artifact=vendorprobe-$id
        [[ -z $SHARD ]] || artifact=vendorprobe-shard-${SHARD%/*}
        printf '%s\n' "folder=$REPORTS/$id" "artifact=$artifact" "trusted=$trusted" >>"$GITHUB_OUTPUT"

    - uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.run.outputs.artifact }}
        path: ${{ steps.run.outputs.folder }}
        overwrite: true

    - id: commit
      if: inputs.commit == 'true' && inputs.shard == '' && steps.run.outputs.trusted == 'true'
      shell: bash
      env:
        RUN: ${{ steps.run.outputs.folder }}
        GIT_AUTHOR_NAME: github-actions[bot]
        GIT_AUTHOR_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
      run: |
        export GIT_COMMITTER_NAME=$GIT_AUTHOR_NAME GIT_COMMITTER_EMAIL=$GIT_AUTHOR_EMAIL
        git add -- "$RUN/run.json" "$RUN/report.md"
        git commit -q -m "Record the run of ${RUN##*/}" -- "$RUN/run.json" "$RUN/report.md"
        if ! git push -q && ! { git pull -q --rebase --autostash && git push -q; }; then
          git rebase --abort 2>/dev/null || true
          echo "::error::The run's record could not be pushed. Is the branch protected, or \`contents: write\` missing?"
          exit 1
        fi

    # A recorded run is published and checked even if it could not be pushed.
    - id: site
      if: ${{ !cancelled() && steps.run.outputs.folder != '' && inputs.site != '' && inputs.shard == '' }}
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        REPORTS: ${{ inputs.reports }}
        SITE: ${{ inputs.site }}
        SITE_URL: ${{ inputs.site-url }}
      run: |
        export LD_LIBRARY_PATH=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        "$RUNNER_TEMP/vendorprobe/bin/vendorprobe" site "--out=$SITE" "--url=$SITE_URL" -- "$REPORTS"

    - id: check
      if: ${{ !cancelled() && steps.run.outputs.folder != '' && inputs.shard == '' }}
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        AUDIT: ${{ inputs.audit }}
        REPORTS: ${{ inputs.reports }}
        ALLOW_INCONCLUSIVE: ${{ inputs.allow-inconclusive }}
        ISSUES: ${{ inputs.issues }}
        TRUSTED: ${{ steps.run.outputs.trusted }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        export LD_LIBRARY_PATH=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        call=(check "--audit=$AUDIT")
        [[ $ALLOW_INCONCLUSIVE != true ]] || call+=(--allow-inconclusive)
        [[ $ISSUES != true || $TRUSTED != true ]] || call+=("--issues=$GITHUB_REPOSITORY")
        "$RUNNER_TEMP/vendorprobe/bin/vendorprobe" "${call[@]}" -- "$REPORTS"
