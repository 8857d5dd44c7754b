name: sitebeacon
description: Write a true sitemap, and tell IndexNow exactly which pages changed.

inputs:
  command:
    description: build, submit or publish.
    required: true
  args:
    description: The command's arguments, quoted as for a shell. Nothing in them is expanded.
    default: ""
  working-directory:
    description: Where the command runs.
    default: "."
  state-dir:
    description: The state_dir to keep between runs, as a pattern within the workspace. Empty keeps none.
    default: "**/.cache/sitebeacon"

outputs:
  added:
    description: How many pages are new.
    value: ${{ steps.run.outputs.added }}
  changed:
    description: How many pages changed.
    value: ${{ steps.run.outputs.changed }}
  removed:
    description: How many pages went.
    value: ${{ steps.run.outputs.removed }}
  sent:
    description: How many URLs an engine accepted.
    value: ${{ steps.run.outputs.sent }}
  pending:
    description: How many URLs are still to be sent.
    value: ${{ steps.run.outputs.pending }}
  report:
    description: The path of the report, as JSON. Several sites have a line each.
    value: ${{ steps.run.outputs.report }}

# Every value reaches a script through the environment, so no shell ever parses it.
# `python -I` keeps the job's PYTHONPATH and its own modules away from this copy of sitebeacon.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.13"
        update-environment: false
    - id: install
      shell: bash
      env:
        ACTION_PYTHON: ${{ steps.python.outputs.python-path }}
      run: exec "$ACTION_PYTHON" -I "$GITHUB_ACTION_PATH/install.py"
    # A build earlier in this job has left newer state than the last run's.
    - if: inputs.state-dir != '' && hashFiles(format('{0}/.gitignore', inputs.state-dir)) == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ inputs.state-dir }}
        key: sitebeacon-${{ github.job }}-${{ strategy.job-index }}-${{ steps.install.outputs.unique }}
        restore-keys: sitebeacon-${{ github.job }}-${{ strategy.job-index }}-
    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_PYTHON: ${{ steps.install.outputs.python }}
        ACTION_TOOLS: ${{ steps.install.outputs.tools }}
        ACTION_COMMAND: ${{ inputs.command }}
        ACTION_ARGS: ${{ inputs.args }}
      run: exec "$ACTION_PYTHON" -I "$GITHUB_ACTION_PATH/run.py"
    # A job that fails or is cancelled after its deploy has changes left for the next run to send.
    - if: always() && inputs.state-dir != '' && hashFiles(format('{0}/.gitignore', inputs.state-dir)) != ''
      uses: actions/cache/save@v5
      with:
        path: ${{ inputs.state-dir }}
        key: sitebeacon-${{ github.job }}-${{ strategy.job-index }}-${{ steps.install.outputs.unique }}
