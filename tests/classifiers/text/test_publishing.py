from classifiers.text.publishing import for_publication
from classifiers.values import (
    Case,
    Diagnosis,
    Evidence,
    Examination,
    Finding,
    Observation,
    Particulars,
    Related,
    Report,
    Step,
)

SECRET = "hunter2xyzQ9"


def published(quote, subject, before=""):
    evidence = Evidence("a.log", quote, 3, Observation("same-failure", 9, subject))
    finding = Finding(
        "poison-message",
        "likely",
        0.9,
        (evidence,),
        chain=(Step("symptom", evidence),),
        particulars=Particulars(item=subject),
    )
    related = Related(Case(1, "Earlier"), 0.9, True, "same-error", quote)
    return for_publication(
        Examination(Diagnosis((finding,), {}), (related,)), Report("", before + quote)
    )


def test_a_repeated_secret_is_not_taken_for_the_id():
    assert SECRET not in repr(published(f"bind {SECRET} failed", SECRET))


def test_a_quote_is_masked_as_it_stood_in_its_line():
    assert "monkey" in repr(published("monkey was refused", None))
    assert "monkey" not in repr(published("monkey was refused", None, before="vault token: "))


def test_a_number_that_the_quote_hides_is_not_named_as_a_pid():
    seen = Observation("lock-refused", 3, "482913", pid=482913)
    evidence = Evidence("body", "vault is locked, pin owner=482913", 1, seen)
    finding = Finding("stale-lock", "likely", 0.9, (evidence,), particulars=Particulars(pid=482913))
    examination = Examination(Diagnosis((finding,), {}))
    assert "482913" not in repr(for_publication(examination, Report("", evidence.quote)))


def test_a_secret_called_an_id_is_a_secret():
    assert SECRET not in repr(published(f"login failed secret_id={SECRET}", f"id={SECRET}"))


def test_the_failing_id_stays_in_quote_observation_and_advice():
    examination = published(f"job a81f3c failed with {SECRET}", "job a81f3c")
    (finding,) = examination.diagnosis.findings
    assert finding.evidence[0].quote == "job a81f3c failed with [redacted]"
    assert finding.evidence[0].observation.subject == finding.particulars.item == "job a81f3c"
    assert SECRET not in repr(examination)
