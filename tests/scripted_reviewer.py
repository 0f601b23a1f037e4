"""An OpenAI-compatible chat endpoint on loopback that answers as a test tells it to."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Reply:
    body: bytes = b"{}"
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0.0
    drip: float = 0.0  # seconds before each byte, those of the headers included


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict  # names in lower case
    json: dict

    @property
    def report(self):
        return self.json["messages"][-1]["content"]


def says(content, ending="stop", prompt_tokens=None, **reply):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": ending}
    usage = prompt_tokens and {"prompt_tokens": prompt_tokens}
    return Reply(json.dumps({"choices": [choice], "usage": usage}).encode(), **reply)


def picks(*findings, **reply):
    """Each finding is (pattern, quote) or (pattern, quote, level). None: no hazard shows."""
    keys = ("pattern", "quote", "level")
    listed = [dict(zip(keys, (*finding, "likely"), strict=False)) for finding in findings]
    return says(json.dumps({"findings": listed}), **reply)


class ScriptedReviewer:
    """Use it in a `with`. `reply` is a Reply, or a function from a Request to one."""

    def __init__(self, reply=None, port=0):
        self.reply = reply or picks()
        self.requests = []
        self.stopped = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.script = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/v1"

    @property
    def environment(self):
        return {"ARK_REVIEWER_URL": self.url, "ARK_REVIEWER_MODEL": "scripted"}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        script = self.server.script
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        script.requests.append(request)
        reply = script.reply(request) if callable(script.reply) else script.reply
        if self.path.partition("?")[0] != "/v1/chat/completions":
            reply = Reply(status=404)
        headers = {"Content-Type": "application/json", "Content-Length": len(reply.body)}
        head = "".join(f"{k}: {v}\r\n" for k, v in (headers | reply.headers).items())
        message = f"HTTP/1.0 {reply.status} Scripted\r\n{head}\r\n".encode() + reply.body
        step = 1 if reply.drip else len(message)
        script.stopped.wait(reply.delay)
        with contextlib.suppress(ConnectionError):
            for start in range(0, len(message), step):
                script.stopped.wait(reply.drip)
                self.wfile.write(message[start : start + step])
