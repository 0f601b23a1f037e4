"""Uses an installed ARK's model, casebook, templates, migrations and manifest as a user would."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import urllib.request
from pathlib import Path

from bot.store.database import open_database

ARK = str(Path(sys.executable).with_name("ark"))
EXAMPLES = Path(sys.argv[1])


def expect(text: str, *arguments: object) -> None:
    output = subprocess.run([ARK, *map(str, arguments)], capture_output=True, text=True, check=True)
    if text not in output.stdout:
        sys.exit(f"ark {arguments[0]} did not print {text!r}:\n{output.stdout}")


def fetch_set_up_page() -> str:
    environment = os.environ | {"ARK_PORT": "0"}
    with subprocess.Popen(
        [ARK, "serve"], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        patience = threading.Timer(60, server.kill)
        patience.start()
        try:
            links = (re.search(r"http://\S+", line) for line in server.stdout or ())
            link = next(filter(None, links))[0]
            browser = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            )
            return str(browser.open(link, timeout=10).read().decode())
        finally:
            patience.cancel()
            server.kill()


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    expect("Likely: stale lock", "diagnose", EXAMPLES / "stale-lock.md")
    expect("Public case", "diagnose", EXAMPLES / "stale-lock.md")
    expect("```mermaid", "digest", EXAMPLES / "tracker.jsonl")
    open_database("sqlite:///ark.db").close()
    expect("No job", "jobs")
    if "<form" not in fetch_set_up_page():
        sys.exit("ark serve showed no set-up page")
print("the installed ark works")
