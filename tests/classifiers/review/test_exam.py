from classifiers.patterns import PATTERNS
from classifiers.review.exam import Marks, Question, load_exam, longest_report, mark
from classifiers.review.excerpt import MAX_TEXT_CHARS
from classifiers.review.prompt import Review
from classifiers.values import Diagnosis, Finding
from tests.ark_process import PROJECT


def saying(*patterns, level="likely"):
    return Diagnosis(tuple(Finding(pattern, level, 0.9) for pattern in patterns), {})


def test_the_exam_has_known_labels_and_is_in_no_training_file():
    training = "".join(file.read_text("utf-8") for file in (PROJECT / "data").glob("*.jsonl"))
    assert training
    for question in load_exam():
        assert question.patterns | question.maybe <= PATTERNS.keys()
        assert question.document.title not in training


def test_only_what_would_be_posted_is_marked_and_a_wrong_comment_costs_double():
    question = Question(None, frozenset(["a"]), frozenset(["b"]))
    answers = [
        saying("a"),
        saying("a", "b"),
        saying("a", "c"),
        saying("b"),
        saying("c", level="possible"),
    ]
    marks = mark([question] * len(answers), answers)
    assert (marks, marks.total) == (Marks(right=2, wrong=1), 0)


def test_the_probe_fills_a_prompt():
    assert len(Review(longest_report(), saying()).prompt) > 0.95 * MAX_TEXT_CHARS
