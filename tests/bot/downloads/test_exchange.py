import io

import httpx
import pytest

from bot.downloads.exchange import exchange
from tests.scripted_reviewer import Reply, ScriptedReviewer


def post(reply, **limits):
    with ScriptedReviewer(reply) as server:
        url = httpx.URL(f"{server.url}/chat/completions")
        exchange("POST", url, body := io.BytesIO(), content=b"{}", **limits)
        return body.getvalue()


def test_headers_that_drip_run_out_of_time():
    with pytest.raises(httpx.TimeoutException):
        post(Reply(headers={"X-Padding": "a" * 50_000}, drip=0.02), seconds=0.2, max_bytes=100)


def test_reading_stops_soon_after_the_cap():
    assert 100 < len(post(Reply(b"a" * 5_000_000), seconds=30, max_bytes=100)) < 100_000
