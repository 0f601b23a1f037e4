name: ARK
description: Names the reliability hazard behind an issue, shows the evidence and links earlier fixes.

inputs:
  dry-run:
    description: With true, nothing is written to GitHub, and the step summary shows what would be.
    default: "false"
  app-login:
    description: The name of an ARK App that posts here too, or used to.
    default: ""
  reviewer-url:
    description: The address of the optional language model's API.
    default: ""
  reviewer-model:
    description: The name of that model.
    default: ""
  reviewer-api-key:
    description: Its key, from a secret.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.11"
        update-environment: false

    - id: gate
      name: Is there anything to do?
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I "$GITHUB_ACTION_PATH/bot/action/gate.py" >> "$GITHUB_OUTPUT"

    - id: packages
      if: steps.gate.outputs.work == 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/ark/packages
        key: ark-packages-${{ runner.os }}-${{ runner.arch }}-${{ steps.gate.outputs.packages }}

    - id: install
      name: Install ARK and what it imports
      if: steps.gate.outputs.work == 'true' && steps.packages.outputs.cache-hit != 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        pip=("$PYTHON" -I -m pip install --disable-pip-version-check --no-compile)
        how=(--quiet --no-deps --only-binary :all:)
        what=(--target "$RUNNER_TEMP/ark/packages" -r "$GITHUB_ACTION_PATH/bot/action/requirements.txt")
        "${pip[@]}" "${how[@]}" --target "$RUNNER_TEMP/ark/uv" uv==0.14.0
        # uv is several times quicker, but knows nothing of a mirror that only pip is set to.
        "$RUNNER_TEMP/ark/uv/bin/uv" pip install --no-config --no-cache --python "$PYTHON" \
          "${how[@]}" "${what[@]}" || "${pip[@]}" "${how[@]}" "${what[@]}"
        cp -R "$GITHUB_ACTION_PATH"/{bot,classifiers,templates} "$RUNNER_TEMP/ark/packages"

    # Entries cannot be replaced, so each has a key of its own, and the newest is restored.
    - id: index
      if: steps.gate.outputs.work == 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/ark/ark.db
        key: ark-index-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ark-index-

    # With -P, nothing is imported from the working directory, which may be a checkout.
    - id: ark
      name: ark action
      if: steps.gate.outputs.work == 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHONPATH: ${{ runner.temp }}/ark/packages
        GITHUB_TOKEN: ${{ github.token }}
        ARK_DATABASE_URL: sqlite:///${{ runner.temp }}/ark/ark.db
        ARK_DRY_RUN: ${{ inputs.dry-run }}
        ARK_APP_LOGIN: ${{ inputs.app-login }}
        ARK_REVIEWER_URL: ${{ inputs.reviewer-url }}
        ARK_REVIEWER_MODEL: ${{ inputs.reviewer-model }}
        ARK_REVIEWER_API_KEY: ${{ inputs.reviewer-api-key }}
      run: |
        "$PYTHON" -s -P -m bot action --report "$RUNNER_TEMP/ark/ark-report.html"

    - if: ${{ !cancelled() && steps.ark.outputs.save == 'true' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/ark/ark.db
        key: ark-index-${{ github.run_id }}-${{ github.run_attempt }}

    # After the run, so that the modules which it used are compiled.
    - if: ${{ !cancelled() && steps.ark.outputs.save == 'true' && steps.packages.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/ark/packages
        key: ark-packages-${{ runner.os }}-${{ runner.arch }}-${{ steps.gate.outputs.packages }}

    - if: ${{ !cancelled() && steps.ark.outputs.report == 'true' }}
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7
      with:
        name: ark-report-${{ github.run_attempt }}
        path: ${{ runner.temp }}/ark/ark-report.html
