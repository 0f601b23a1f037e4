"""Uses an installed ARK's model, casebook, templates, migrations and manifest as a user would."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import urllib.request
from pathlib import Path

from bot.offline.cores import LEAST_ITEMS
from bot.store.database import open_database

ARK = str(Path(sys.executable).with_name("ark"))
EXAMPLES = Path(sys.argv[1])


def expect(text: str, *arguments: object) -> None:
    output = subprocess.run([ARK, *map(str, arguments)], capture_output=True, text=True, check=True)
    if text not in output.stdout:
        sys.exit(f"ark {arguments[0]} did not print {text!r}:\n{output.stdout}")


def fetch_page(*command: str, query: str = "") -> str:
    environment = os.environ | {"ARK_PORT": "0"}
    with subprocess.Popen(
        [ARK, *command],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        patience = threading.Timer(60, server.kill)
        patience.start()
        try:
            links = (re.search(r"http://\S+", line) for line in server.stdout or ())
            link = next(filter(None, links))[0]
            browser = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            )
            return str(browser.open(link + query, timeout=10).read().decode())
        finally:
            patience.cancel()
            server.kill()


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    expect("Likely: stale lock", "diagnose", EXAMPLES / "stale-lock.md")
    expect("Public case", "scan", EXAMPLES / "tracker.jsonl", "--comments")
    expect("```mermaid", "digest", EXAMPLES / "tracker.jsonl")
    open_database("sqlite:///ark.db").close()
    expect("No job", "jobs")
    if "<form" not in fetch_page("serve"):
        sys.exit("ark serve showed no set-up page")
    if "stale lock" not in fetch_page("checkup", "--no-browser", query="?example=stale-lock"):
        sys.exit("ark checkup diagnosed no example")
    expect("<svg", "report", EXAMPLES / "tracker.jsonl", "-o", "-")
    many = ({"number": number, "title": "Typo"} for number in range(LEAST_ITEMS))
    Path("many.json").write_text(json.dumps(list(many)))
    expect(f"{LEAST_ITEMS} issues scanned", "scan", "many.json")  # in worker processes
print("the installed ark works")
