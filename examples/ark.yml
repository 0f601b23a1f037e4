# .github/workflows/ark.yml
name: ARK
on:
  issues:
    types: [opened, edited, reopened]
  issue_comment: # zizmor: ignore[dangerous-triggers] nothing is checked out
  schedule:
    - cron: "23 */6 * * *"
  workflow_dispatch:
    inputs:
      dry-run: { description: Only show what ARK would write, type: boolean, default: true }
permissions:
  issues: write # comments, labels and the digest
  contents: read # .github/ark.yml, code and releases
  pull-requests: read # fixes
  actions: read # job logs that an issue links to
jobs:
  ark:
    if: ${{ !github.event.issue.pull_request && !(github.event.issue && github.event.sender.type == 'Bot') }}
    runs-on: ubuntu-latest
    timeout-minutes: 40
    concurrency: { group: "ark-${{ github.event.issue.number }}", queue: max }
    steps:
      - uses: OWNER/ark@0000000000000000000000000000000000000000 # ARK's repository and a commit of it
