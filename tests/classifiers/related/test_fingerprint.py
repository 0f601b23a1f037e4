from hashlib import sha256

from classifiers.related.fingerprint import VERSION
from classifiers.related.words import stems
from classifiers.values import Report
from tests.classifiers.related.examples import clues


def test_identifiers_are_split_and_also_kept_whole():
    assert stems("blockManager.removeLocks") == (
        ["block", "manag", "remov", "lock"],
        ["blockmanager.removelocks", "blockmanag", "removelock"],
    )


def test_the_stored_format_changes_only_with_its_version():
    report = Report(
        "net/spool: retryLoop keeps failing 重试失败",
        "### Steps\nThe workers were restarted twice.\n```\n"
        "ERROR ledger claim 12 changed before adoption\nat org.shop.Cart.add(Cart.java:12)\n```",
    )
    fingerprint = clues(report).fingerprint

    digest = sha256(fingerprint.terms + fingerprint.errors).hexdigest()[:16]
    assert (VERSION, digest) == (2, "fa67540fa2015a25")
