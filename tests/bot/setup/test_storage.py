import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from dotenv import dotenv_values
from yarl import URL

from bot.config.settings import load_settings
from bot.errors import UserError
from bot.setup import env_file
from bot.setup.form import Plan
from bot.setup.handover import Handover, OtherAppChosen
from tests.fake_github.hub import MANIFEST

ENV = Path(".env")
NEW = {"ARK_APP_ID": "7", "ARK_PRIVATE_KEY": "first line\nsecond line\n"}


def plan(github):
    return Plan("ARK", "https://ark.example.com/webhook", "", github.url, github.url, {})


def new_code(github):
    addresses = {"redirect_url": "/", "hook_attributes": {"url": "http://127.0.0.1/webhook"}}
    return URL(github.registration.approve(MANIFEST | addresses, "state")).query["code"]


def test_keeps_the_rest_and_comments_out_what_it_supersedes():
    ENV.write_bytes('\ufeff# café\r\nexport ark_app_id=1\r\nNOTE="a\nARK_APP_ID=2"'.encode())
    ENV.chmod(0o644)
    env_file.store(NEW)
    assert dotenv_values(ENV) == {"NOTE": "a\nARK_APP_ID=2"} | NEW
    assert ENV.read_bytes().startswith("# café\r\n# export ark_app_id=1\r\n".encode())
    assert stat.S_IMODE(ENV.stat().st_mode) == 0o600


def test_writes_through_a_link():
    ENV.symlink_to("elsewhere")
    env_file.store(NEW)
    assert ENV.is_symlink()
    assert dotenv_values("elsewhere") == NEW


def test_a_full_disk_leaves_the_old_file_and_no_draft(monkeypatch, tmp_path):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    ENV.write_text("OTHER=1\n")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        env_file.store(NEW)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["OTHER=1\n"]


def test_an_open_quote_is_found_beforehand():
    ENV.write_text('A=1\nB="open\n')
    with pytest.raises(UserError, match="line 2"):
        env_file.check_writable()


def test_of_several_returns_at_once_only_one_is_converted(github):
    handover, codes = Handover(), [new_code(github), new_code(github)] * 2
    with ThreadPoolExecutor(4) as pool:
        returns = [pool.submit(handover.complete, plan(github), code) for code in codes]
    assert [isinstance(one.exception(), OtherAppChosen) for one in returns].count(True) == 2
    assert len(github.calls_to("POST", "/conversions")) == 1


def test_an_app_that_came_without_a_webhook_secret_is_given_one(github):
    github.registration.makes_secret, earlier = False, github.secret
    Handover().complete(plan(github), new_code(github))
    assert load_settings().webhook_secret.get_secret_value() == github.secret != earlier
