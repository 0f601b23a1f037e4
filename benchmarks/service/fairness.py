"""How long a repository waits while another of its installation is flooded, and the memory used."""

import time
from collections.abc import Iterator

from tests.app.reports import BARE, STALE_LOCK

from .rig import Options, Rig, rig

ISSUES = 200
ISSUES_WITH_LOGS = 20
LOG_BYTES = 20_000_000
PROBES = 3


def run(options: Options) -> None:
    for target in options.targets():
        for name, flood in (("hazards", _hazards), ("issues with 20 MB logs", _large_logs)):
            with rig(target, installations=1, repositories=2) as setup:
                flooded, quiet = setup.repos
                started = time.monotonic()
                numbers = [setup.github.open_issue(flooded, *report) for report in flood(setup)]
                waits = []
                for _ in range(PROBES):
                    waits.append(setup.seconds_to_comment(quiet))
                    time.sleep(2)
                asked_at = time.time()
                setup.github.comment(flooded, numbers[-1], "/ark help", author="maintainer")
                answer = setup.first_comment(flooded, numbers[-1], "ark:reply") - asked_at
                if flood is _large_logs:
                    setup.wait_for("issue", len(numbers) + PROBES)
                print(
                    f"  {target.name}, {len(numbers)} {name}: the other repository waited "
                    f"{', '.join(f'{wait:.1f}' for wait in waits)} s, a command {answer:.1f} s; at "
                    f"most {setup.peak_megabytes():.0f} MB in {time.monotonic() - started:.0f} s",
                    flush=True,
                )


def _hazards(_setup: Rig) -> list[tuple[str, str]]:
    return [STALE_LOCK] * ISSUES


def _large_logs(setup: Rig) -> Iterator[tuple[str, str]]:
    lines = (
        f"2026-01-05T{n // 36_000 % 24:02}:{n // 600 % 60:02}:{n // 10 % 60:02}Z INFO w{n % 7}"
        f" answered request {n * 7919 % 10**7} for /orders/{n % 977} in {n % 311} ms\n"
        for n in range(LOG_BYTES // 70)
    )
    log = "".join(lines).encode()[:LOG_BYTES]
    for _ in range(ISSUES_WITH_LOGS):
        yield BARE[0], f"[daemon.log]({setup.github.files.attach('daemon.log', log)})"
