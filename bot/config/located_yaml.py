"""Reads a small YAML mapping that a person wrote, and remembers the line of each part.

Every scalar stays text, for the schema to convert. YAML's own guesses would make `off` a boolean,
`1.10` a float and `010` eight.
"""

from dataclasses import dataclass, field

import yaml

Location = tuple[str | int, ...]
Problem = tuple[int | None, str]  # a line, if there is one, and a message

_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(slots=True)
class Parsed:
    values: dict[str, object] = field(default_factory=dict)
    lines: dict[Location, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def line_of(self, location: Location) -> int | None:
        while location and location not in self.lines:
            location = location[:-1]
        return self.lines.get(location)


def shown(text: str) -> str:
    """The file's own text, short and on one line, for a message."""
    printable = "".join(c if c.isprintable() else " " for c in text[:60])
    return f'"{printable}{"…" if len(text) > 60 else ""}"'


def read_yaml(data: bytes) -> Parsed:
    try:
        root = yaml.compose(data, Loader=yaml.BaseLoader)
        if root is None or _is_null(root):
            return Parsed()
        if not isinstance(root, yaml.MappingNode):
            return Parsed(problems=[(_line(root), 'Expected "key: value" lines.')])
        reader = _Reader()
        reader.parsed.values = reader.mapping(root, ())
        return reader.parsed
    except yaml.MarkedYAMLError as error:
        return Parsed(problems=[_syntax_problem(error)])
    except (yaml.YAMLError, ValueError, OverflowError):  # the last two: an escape past U+10FFFF
        return Parsed(problems=[(None, "The file is not plain UTF-8 text. Save it as UTF-8.")])
    except RecursionError:
        return Parsed(problems=[(None, "The file is nested too deeply.")])


def _syntax_problem(error: yaml.MarkedYAMLError) -> Problem:
    said = ", ".join(filter(None, (error.context, error.problem)))[:200]
    # An unclosed quote or a forgotten colon is noticed later than where it was made.
    began_earlier = (error.context or "").startswith(("while scanning", "while parsing a flow"))
    mark = (began_earlier and error.context_mark) or error.problem_mark
    if "'\\t'" in said:
        hint = "Use spaces, not tabs."
    elif mark and "\N{NO-BREAK SPACE}" in str(mark.buffer):
        hint = "The file holds no-break spaces, as text from a web page may. Use plain spaces."
    elif "single document" in said:
        hint = 'Remove the "---".'
    else:
        hint = "Check the indentation, and put text that holds any of : [ @ * # in quotes."
    return (mark.line + 1 if mark else None, f"Not valid YAML ({said}). {hint}")


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.style is None and node.value in _NULLS


class _Reader:
    def __init__(self) -> None:
        self.parsed = Parsed()
        self._collections: set[yaml.Node] = set()

    def mapping(self, node: yaml.MappingNode, location: Location) -> dict[str, object]:
        values: dict[str, object] = {}
        lines, problems = self.parsed.lines, self.parsed.problems
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                problems.append((_line(key), 'A key must be text. Put one with "[" in quotes.'))
                continue
            inner = (*location, key.value)
            if inner in lines:
                message = f"{shown(key.value)} is already set on line {lines[inner]}."
                problems.append((_line(key), message))
                continue
            lines[inner] = _line(key)
            if not _is_null(value):
                values[key.value] = self._value(value, inner)
            elif location:  # a top-level key with nothing under it keeps its default
                problems.append((_line(key), f"{shown(key.value)} has no value."))
        return values

    def _value(self, node: yaml.Node, location: Location) -> object:
        if isinstance(node, yaml.ScalarNode):
            return node.value
        # Only an alias leads to a node twice, and aliases of collections grow exponentially.
        if node in self._collections:
            raise yaml.MarkedYAMLError(
                problem="an alias may not repeat a list or a mapping", problem_mark=node.start_mark
            )
        self._collections.add(node)
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, location)
        for index, item in enumerate(node.value):
            self.parsed.lines[(*location, index)] = _line(item)
        return [self._value(item, (*location, index)) for index, item in enumerate(node.value)]
