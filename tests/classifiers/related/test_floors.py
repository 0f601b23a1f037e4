from classifiers.related.floors import is_same_failure, is_similar
from classifiers.related.ranking import Match

SIBLING = Match(1, score=0.9, strength=0.4, wording=0.6, titles=0.2, errors=0.5, shared_words=30)


def test_in_a_large_repository_the_titles_have_to_agree_too():
    assert is_similar(SIBLING, reports=50)
    assert not is_similar(SIBLING, reports=5_000)
    assert is_similar(SIBLING._replace(titles=0.8), reports=5_000)
    assert is_similar(SIBLING._replace(wording=0.95), reports=5_000)


def test_one_error_of_many_needs_the_titles_but_the_only_one_does_not():
    assert not is_same_failure(SIBLING, reports=5_000)
    assert is_same_failure(SIBLING._replace(errors=1.0, strength=0.04), reports=5_000)
