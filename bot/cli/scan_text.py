"""What `ark scan` shows a person."""

from collections import Counter

from bot.cli.terminal import one_line
from bot.config.repository import Config
from bot.offline.replay import Replayed
from classifiers.patterns import FAMILIES
from classifiers.text.masking import mask_title
from classifiers.values import Evidence, Related
from templates.comment import findings_shown, quotes_shown


def heading(replayed: Replayed, name_repository: bool) -> str:
    case, repository = replayed.case, replayed.repository.name if name_repository else ""
    return one_line(f"{repository}#{case.number} {_clipped(mask_title(case.title), 150)}")


def describe(replayed: Replayed, related: int, name_repository: bool) -> str:
    """The gist of the comment and the labels that an issue would have got."""
    examination = replayed.examination
    findings = findings_shown(examination.diagnosis, asked=False)
    quotes = quotes_shown(findings)
    lines = []
    for finding in findings:
        name = "/".join(filter(None, (finding.pattern, finding.variant)))
        cause = f", caused by {finding.caused_by}" if finding.caused_by else ""
        lines.append(("likely", f"{name} ({finding.confidence:.2f}){cause}"))
        lines += [(role or "evidence", _quote(one)) for role, one in quotes[finding.pattern]]
    if replayed.action == "comment":
        if (group := examination.group) and group.is_recurring:
            reports = f"one of {group.count:,} reports since #{group.cases[0].number}"
            lines.append(("outbreak" if group.outbreak else "recurs", reports))
        lines += [("related", _link(one)) for one in examination.related[:related] if one.shown]
        lines += [("public", public.url) for public in examination.cases]
    if labels := replayed.writes.labels.add:
        lines.append(("labels", ", ".join(labels)))
    rows = (f"  {key:9}{one_line(value)}" for key, value in lines)
    return "\n".join([heading(replayed, name_repository), *rows, ""])


def _quote(evidence: Evidence) -> str:
    seen = evidence.observation
    times = f" ({seen.kind.replace('-', ' ')}, {seen.count:,} times)" if seen else ""
    return f'{evidence.source}{times}: "{_clipped(evidence.quote, 240)}"'


def _link(related: Related) -> str:
    case = related.case
    state = "merged" if case.kind == "pull" else case.state
    facts = [f"fixed by #{case.fixed_by}" if case.fixed_by else state]
    facts.append(related.reason.replace("-", " "))
    if related.recurrence:
        facts.append("may have come back")
    return f"#{case.number} {_clipped(mask_title(case.title), 70)} ({'; '.join(facts)})"


def _clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


class Summary:
    def __init__(self, config: Config) -> None:
        self._config, self._taxonomy = config, config.taxonomy
        self._issues = self._skipped = self._likely = self._only_possible = 0
        self._commented = 0
        # Issues, so one with two patterns of a family counts once for the family.
        self._by_name_and_level: Counter[tuple[str, str]] = Counter()

    def count(self, replayed: Replayed) -> None:
        self._issues += 1
        if replayed.skipped:
            self._skipped += 1
            return
        case = replayed.case
        self._likely += bool(case.patterns)
        self._commented += replayed.action == "comment"
        self._only_possible += bool(case.possible and not case.patterns)
        for level, patterns in (("likely", case.patterns), ("possible", case.possible)):
            names = {*patterns, *(self._taxonomy[pattern].family for pattern in patterns)}
            self._by_name_and_level.update((name, level) for name in names)

    def text(self) -> str:
        if not self._issues:
            return "There are no issues to scan."
        lines = [f"{'':22}{'likely':>8}{'possible':>10}"]
        for family in FAMILIES:
            lines.append(self._row(family))
            members = (one for one in self._taxonomy.values() if one.family == family)
            lines += [self._row(one.id, "  ") for one in members]
        lines += ["", f"{_issues(self._issues)} scanned. {self._verdict()}"]
        if self._only_possible and self._config.mode != "off":
            lines.append(
                f"{_issues(self._only_possible)} had only a possible finding, which ARK keeps for "
                "/ark diagnose and the digest."
            )
        if self._config.mode == "comment" and (held := self._likely - self._commented):
            lines.append(f"{_issues(held)} would have got only labels, as the hourly cap is 0.")
        if self._skipped:
            lines.append(f"{_issues(self._skipped)} skipped: from a bot, or by author or label.")
        return "\n".join(lines)

    def _row(self, name: str, indent: str = "") -> str:
        if name in self._config.ignore_patterns:
            return f"{indent + name:22}{'ignored':>8}"
        likely, possible = (self._by_name_and_level[name, one] for one in ("likely", "possible"))
        return f"{indent + name:22}{likely:8,}{possible:10,}"

    def _verdict(self) -> str:
        share = self._share(self._likely)
        return {
            "comment": f"ARK would have commented on {self._share(self._commented)}.",
            "label": f"ARK would have labelled {share}, and commented on none.",
            "on-command": f"ARK would have waited to be asked; {share} had a likely finding.",
            "off": f"ARK is off and would have done nothing; {share} had a likely finding.",
        }[self._config.mode]

    def _share(self, count: int) -> str:
        return f"{count:,} ({count / self._issues:.1%})"


def _issues(count: int) -> str:
    return "1 issue" if count == 1 else f"{count:,} issues"
