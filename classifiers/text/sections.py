"""Which part of a report a line belongs to, by the headings and labels above it."""

import re
from typing import Literal, cast

# What happened; how to reproduce it; what should happen; proposals and references; versions.
Section = Literal["story", "steps", "expected", "aside", "setup"]

_LABEL_LEVEL = 7  # a label, bold or not, ranks below every Markdown heading
_LABEL_MARK = re.compile(r"h(?P<level>[1-6])\. +|\*{1,2}(?=\w[^*\n]{2,40}\*)")
_NAME = re.compile(
    r"\W{0,3}?(?:(?P<expected>expected(?: behaviou?rs?| results?| outcome| output)?"
    r"|what (?:should (?:have )?happen(?:ed)?|did you expect(?: to (?:see|happen))?"
    r"|you expected(?: to happen)?|is the expected behaviou?r)"
    r"|(?:期望|预期|期待)的?(?:行为|结果|表现)?)"
    r"|(?P<aside>(?:proposed|suggested|possible|potential|recommended|desired) "
    r"(?:solutions?|fix(?:es)?|changes?|behaviou?r|approach|improvements?)"
    r"|describe the solution you.d like|alternatives?(?: solutions| considered)?"
    r"|acceptance criteria|proposal|solution|suggestions?|implementation|test plan"
    r"|(?:(?:things|causes|what) )?(?:(?:i|we)(?:.ve| have)? )?(?:already )?ruled (?:these )?out"
    r"|what (?:it|this) is(?: not|n.t)|not the cause|已排除的?(?:原因)?"
    r"|release notes|changelog|what.s changed|bug fixes"
    r"|related(?: issues?| work| prs?)?|references|see also|(?:修复|解决)?(?:建议|方案))"
    r"|(?P<steps>(?:steps|how) to reproduce(?: (?:it|the (?:bug|issue|problem|behaviou?r)))?"
    r"|to reproduce|(?:minimal )?repro(?:duction|duce|ducer)?(?: steps)?"
    r"|(?:复现|重现)(?:步骤|方法)?)"
    r"|(?P<setup>(?:your current )?environment(?: info(?:rmation)?| details)?|versions?"
    r"|system info(?:rmation)?|operating system|platform|(?:运行)?环境(?:信息)?)"
    r"|(?P<story>(?:actual|current|observed)(?: behaviou?r| results?)?|what.s wrong"
    r"|what (?:happened|did you (?:do|see(?: instead)?))|(?:bug |problem )?description"
    r"|describe the bug|summary|problem(?: statement)?|root cause(?: analysis)?|impact"
    r"|workarounds?|evidence|error messages?(?:/logs)?|additional (?:context|information)"
    r"|实际(?:行为|结果|表现)?|问题(?:描述)?|现象|原因))"
    r"(?![a-z])(?P<end>[ *]{0,3}(?:[:：?？][ *]{0,3}|$))?",
    re.IGNORECASE,
)


def is_name(heading: str) -> bool:
    """Whether a heading only names a section, and says nothing of its own."""
    return not Outline().follow(heading, 1)[0]


class Outline:
    """Follows a text's headings, line by line."""

    def __init__(self) -> None:
        self.section: Section = "story"
        self._level = 0
        self._empty = True

    def follow(self, line: str, level: int = 0) -> tuple[str, Section]:
        """The line without a section's name, and its section. `level` is a heading's."""
        mark = _LABEL_MARK.match(line)
        if mark and mark["level"]:
            line, level, mark = line[mark.end() :], int(mark["level"]), None
        name = _NAME.match(line, mark.end() if mark else 0)
        if name and (level or mark or name["end"] is not None):
            line = line[name.end() :].lstrip()
            named = cast(Section, next(key for key, text in name.groupdict().items() if text))
            # "Expected: ..." within a line speaks for that line only.
            if line and not level and named != "story":
                return line, named
            self.section, self._level, self._empty = named, level or _LABEL_LEVEL, True
        elif (level or mark) and (
            self.section == "expected" or (level or _LABEL_LEVEL) <= self._level
        ):
            self.section = "story"
        self._empty = self._empty and not line
        return line, self.section

    def end_element(self) -> None:
        # Reporters often go on with their story below what they expected, or below a labelled list.
        labelled = self._level == _LABEL_LEVEL and self.section != "aside"
        if not self._empty and (labelled or self.section == "expected"):
            self.section = "story"
