"""From delivery to comment on an idle App, and the calls that a silent issue costs."""

import time
from statistics import median

from tests.app.reports import HARMLESS

from .rig import Options, rig

ISSUES = 11
IDLE_SECONDS = 2.5  # the label follows the comment by a second, and so may the next write


def run(options: Options) -> None:
    for target in options.targets():
        with rig(target, installations=1) as setup:
            github, [repo] = setup.github, setup.repos
            seconds = []
            for _ in range(ISSUES):
                seconds.append(setup.seconds_to_comment(repo))
                time.sleep(IDLE_SECONDS)
            github.calls.clear()
            github.open_issue(repo, *HARMLESS)
            setup.wait_for("issue", ISSUES + 1)
            calls = [call for call in github.calls if not call.path.startswith("/app")]
            print(
                f"  {target.name}: median {median(seconds) * 1000:.0f} ms, slowest "
                f"{max(seconds) * 1000:.0f} ms; {len(calls)} calls for an issue with no comment",
                flush=True,
            )
