import re

from hypothesis import given
from hypothesis import strategies as st

from classifiers.pointers.errors import error_phrases, line_of
from classifiers.text.document import read
from classifiers.values import Evidence, Finding, Report


def phrases(*lines, findings=()):
    return error_phrases(read(Report("Title", "\n".join(["```", *lines, "```"]))), findings)


def test_the_fixed_words_of_an_error_are_kept_and_the_evidence_leads():
    evidence = Evidence("body", "Lease was not renewed in time")
    assert phrases(
        "10:00:01 INFO the server is up and listening",
        "10:00:02 ERROR job 7: cannot claim the spool folder /var/q7",
        "10:00:03 ERROR connection reset by peer",
        f"10:00:04 WARN {evidence.quote} (id=9)",
        findings=[Finding("stale-lock", "likely", 0.9, (evidence,))],
    ) == ["lease was not renewed in time", "cannot claim the spool folder"]


def test_a_password_of_ordinary_words_is_not_searched_for():
    assert phrases("login failed, passphrase was purple garden window table chair") == []


@given(st.text('ab "repo:\\OR-', max_size=30))
def test_a_phrase_is_only_words(noise):
    for phrase in phrases(f"ERROR cannot claim the {noise} spool of this worker {noise}"):
        assert re.fullmatch("[a-z ]+", phrase)


def test_a_phrase_counts_only_in_a_string():
    source = '# "cannot claim it" is raised below\ncannot_claim_it = 1\nfail("Cannot claim it")'
    assert line_of("cannot claim it", source) == 3
    assert line_of("cannot claim it", "x = 1  # we cannot claim it") is None
