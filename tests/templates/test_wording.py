import re
import tomllib
from dataclasses import astuple
from importlib.resources import files

import pytest

from classifiers.explanation.variants import variants_of
from classifiers.patterns import PATTERNS
from classifiers.values import Particulars
from templates.wording import Wording
from tests.templates.rendered import Rendered
from tests.templates.samples import LANGUAGES


def keys(language):
    return {
        (topic.name, table, name)
        for topic in (files("templates") / "phrases" / language).iterdir()
        for table, phrases in tomllib.loads(topic.read_text("utf-8")).items()
        for name in phrases
    }


def test_every_language_has_the_same_phrases():
    assert all(keys(language) == keys("en") for language in LANGUAGES)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("pattern", PATTERNS)
def test_every_pattern_has_all_its_advice_in_plain_paragraphs(pattern, language):
    for variant in (None, *variants_of(pattern)):
        for particulars in (Particulars(), Particulars(9, "job 7", 413)):
            advice = Wording(language).advice(pattern, variant, particulars)
            assert bool(advice.cause) == bool(variant)
            assert all((advice.hypothesis, advice.prevention, advice.decisive, advice.common_fix))
            for part in filter(None, astuple(advice)):
                assert Rendered(part).structure == [("p", []), ("/p", [])]
                assert bool(re.search("[一-鿿]", part)) == (language == "zh")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("pattern", PATTERNS)
def test_every_variant_has_advice_of_its_own(pattern, language):
    advice = [Wording(language).advice(pattern, v) for v in (None, *variants_of(pattern))]
    for part in ("hypothesis", "check", "stopgap", "fix"):
        assert len({getattr(one, part) for one in advice}) == len(advice)


def test_general_checks_rule_no_variant_out():
    assert "equal ids prove nothing" in Wording("en").advice("stale-handle").check
    assert "a live one" in Wording("en").advice("stale-lock").check


def test_a_string_that_a_template_forgets_to_escape_is_code():
    assert Wording("en")("comment.likely", name="@octocat") == "Likely: `@octocat`"
