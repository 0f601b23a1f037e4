# The manifest from which the set-up page registers the App.
name: ARK
description: Names the reliability hazard behind an issue, shows the evidence and links earlier fixes.
public: false

default_permissions:
  issues: write # comments, labels, reactions and the digest
  metadata: read # who may give a verdict
  actions: read # job logs that an issue links to
  contents: read # .github/ark.yml, where to look, and the release that holds a fix
  pull_requests: read # the fixes that related cases point to

# installation and installation_repositories arrive without subscribing.
default_events:
  - issues
  - issue_comment
  - pull_request
  - repository
