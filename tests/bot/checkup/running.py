import os
import re
from contextlib import contextmanager

from tests.ark_process import eventually
from tests.forking import Forked, ark_main


@contextmanager
def checkup(folder, *arguments, **settings):
    """Yields the page's address. All that the process could store would be in `folder`/home."""
    home, printed = folder / "home", folder / "printed"
    home.mkdir()
    printed.touch()
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ARK_")}
    env = inherited | dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME"), str(home)) | settings
    command = ("checkup", "--no-browser", *arguments)
    process = Forked(ark_main, command, env=env, cwd=home, stdout=printed, stderr=printed)
    try:
        eventually(lambda: "Ctrl-C" in printed.read_text())
        yield re.search(r"http://\S+", printed.read_text())[0]
        process.terminate()
        assert process.wait(30) == 0
        assert len(printed.read_text().splitlines()) == 2
        assert not list(home.iterdir())
    finally:
        process.kill()
