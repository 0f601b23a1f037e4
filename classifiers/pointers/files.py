"""The source files that a report names, and which of a repository's they are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from classifiers.text.document import Document

MAX_POINTERS = 200
MAX_LOGS = 4
MAX_LOG_CHARS = 100_000  # from its end

_SOURCE = re.compile(
    r"\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|scala|rb|php|cs|swift|exs?|erl|cc?|cpp|hp?p?|sh|lua|dart)$"
)
_NAMED = re.compile(
    r"(?<![\w@./\\+~:-])(?:at (?:[\w.]+/+)?(?P<package>(?:[a-z_]\w*\.)+)[A-Z][\w$.<>]*\()?"
    r"(?P<path>[\w@./\\+~-]*+(?::[/\\][\w@./\\+~-]*+)*+)"
    r"(?:(?::|:line |\(|(?P<python>\", line )|#L)(?P<line>[1-9]\d{0,5})\b)?",
    re.ASCII,
)
_NO_FILE = re.compile(r"https?:|\.\w+$|(?i:node|next|nuxt|vue|react)\.js$")
_INSTALLED = re.compile(r".*/(?:site|dist)-packages/(.+)")
_PACKAGE = re.compile(r".*/node_modules/(?:@[^/]+/)?([^/]+)/(.+)|.*/([^/@]+)@v\d[^/]*/(.+)")
_RUNTIME = re.compile(r"/(?:lib/python[\d.]*|Python\d+/Lib|go/src/[^/.]+|rustc|\.cargo|gems)/")
_COMPILED = re.compile(r"(?:.*/)?(?:dist|build|out|lib)/(.+)\.[cm]?js")
_NOT_ITS_OWN = re.compile(r"(?:^|/)(?:node_modules|vendor|third_party|examples?|samples?)/")
_TEST = re.compile(r"(?i)(?:^|[/._-])(?:tests?|spec|testdata|fixtures?|e2e|mocks?)(?:[/._-])")
# Any program has such a file, the reporter's own included.
_COMMONPLACE = re.compile(
    r"(?i)(?:index|main|app|server|client|cli|lib|mod|utils?|helpers?|config|settings|setup|run"
    r"|script|test|demo|example|repro|agent|bot|types|errors?|__\w+__)\.\w+"
)


@dataclass(frozen=True, slots=True)
class Pointer:
    path: str
    line: int | None = None


def find_pointers(document: Document) -> list[Pointer]:
    """Stack frames, innermost first, and then other names of files."""
    texts = [
        document.title,
        *(block.text for block in document.blocks if block.kind not in ("quote", "form")),
        *(log.text[-MAX_LOG_CHARS:] for log in document.logs[:MAX_LOGS]),
    ]
    found = dict.fromkeys(_pointers("\n".join(texts)))
    return sorted(found, key=lambda pointer: pointer.line is None)[:MAX_POINTERS]


def resolve(pointers: Sequence[Pointer], tree: Iterable[str], project: str) -> Iterator[Pointer]:
    """Each file once, by its path in `tree`. One that is in doubt is left out."""
    by_name: dict[str, list[str]] = defaultdict(list)
    for path in tree:
        if is_product_code(path):
            by_name[path.rpartition("/")[2]].append(path)
    seen = set()
    for pointer in pointers:
        for path, line in _readings(pointer):
            found = _find(path, by_name[path.rpartition("/")[2]], project.lower())
            if found and found not in seen:
                seen.add(found)
                yield Pointer(found, line)


def is_product_code(path: str) -> bool:
    return bool(_SOURCE.search(path)) and not (_NOT_ITS_OWN.search(path) or _TEST.search(path))


def _pointers(text: str) -> Iterator[Pointer]:
    traceback: list[Pointer] = []  # Python prints the innermost frame last
    for found in _NAMED.finditer(text):
        path = re.sub(r"[/\\]+", "/", found["path"]).rstrip(".").removeprefix("./")
        if found["path"] == "Traceback":
            yield from reversed(traceback)
            traceback = []
        elif _SOURCE.search(path) and not _NO_FILE.match(path):
            folder = (found["package"] or "").replace(".", "/")
            pointer = Pointer(folder + path, int(found["line"] or 0) or None)
            if found["python"]:
                traceback.append(pointer)
            else:
                yield pointer
    yield from reversed(traceback)


def _readings(pointer: Pointer) -> Iterator[tuple[str, int | None]]:
    yield pointer.path, pointer.line
    if compiled := _COMPILED.fullmatch(pointer.path):  # whose lines are not those of its source
        yield f"{pointer.path[: compiled.start(1)].rsplit('/', 2)[0]}/src/{compiled[1]}.ts", None


def _find(path: str, namesakes: Sequence[str], project: str) -> str | None:
    if installed := _INSTALLED.fullmatch(path):
        return _only(name for name in namesakes if f"/{name}".endswith(f"/{installed[1]}"))
    if package := _PACKAGE.fullmatch(f"/{path}"):
        owner, inner = filter(None, package.groups())
        homes = (f"/{inner}",) if owner.lower() == project else ()
        return _only(
            name for name in namesakes if f"/{name}" in homes or name.endswith(f"/{owner}/{inner}")
        )
    if _RUNTIME.search(path):
        return None
    if path in namesakes and "/" in path:
        return path
    return _only(name for name in namesakes if _is_same(path, name, project))


def _is_same(path: str, known: str, project: str) -> bool:
    """One must be the end of the other, and enough of it that this is no coincidence."""
    shorter, longer = sorted((path.lstrip("/"), known), key=len)
    if not f"/{longer}".endswith(f"/{shorter}"):
        return False
    if f"/{path.lower()}".endswith(f"/{project}/{known.lower()}"):
        return True
    folders = shorter.count("/")
    if _COMMONPLACE.fullmatch(known.rpartition("/")[2]):
        return folders >= 2
    return folders >= 1 or "/" not in path


def _only(paths: Iterable[str]) -> str | None:
    found = list(islice(paths, 2))
    return found[0] if len(found) == 1 else None
