"""What the check-up form sends. It is read into memory: `request.post()` would write files."""

from dataclasses import dataclass, field

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

LIMITS = {"text": 1024**2, "logs": 20 * 1024**2}
MAX_REQUEST_BYTES = 64 * 1024**2  # up to here, a text that is refused is handed back
MAX_PARTS = 200


@dataclass
class Form:
    fields: dict[str, str] = field(default_factory=dict)
    logs: list[tuple[str, bytes]] = field(default_factory=list)
    problem: str | None = None  # the name of a phrase

    @property
    def text(self) -> str:
        return self.fields.get("text", "")


async def read_form(request: web.Request) -> Form:
    """With a problem, it still holds the fields that came before."""
    form = Form()
    try:
        if request.content_type != "multipart/form-data":
            raise ValueError
        await _read_parts(request, form)
    except (ValueError, RuntimeError, HttpProcessingError):
        form.problem = "unreadable-form"
    if len(form.text.encode()) > LIMITS["text"]:
        form.problem = "long-text"
    elif sum(len(content) for _, content in form.logs) > LIMITS["logs"]:
        form.problem = "large-logs"
    return form


async def _read_parts(request: web.Request, form: Form) -> None:
    reader, room = await request.multipart(), MAX_REQUEST_BYTES
    for _ in range(MAX_PARTS):
        part = await reader.next()
        if not isinstance(part, BodyPartReader):
            return
        content = bytearray()
        # What is past the limit is read and dropped, or a browser would not wait for the answer.
        while chunk := await part.read_chunk(1024**2):
            content += chunk if room > 0 else b""
            room -= len(chunk)
        if part.filename:
            form.logs.append((part.filename, bytes(content)))
        elif part.name and content:
            form.fields[part.name] = content.decode().replace("\r\n", "\n")
    form.problem = "large-logs"
