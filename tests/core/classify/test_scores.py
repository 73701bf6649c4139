import pytest

from benchmarks.senders import RECORDINGS, pairwise_f1, score


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.stem)
def test_labelled_recordings(path):
    scores = score(path)
    assert scores.cases >= 150
    assert scores.urgent_passed >= 0.98, scores.mistakes
    assert scores.others_passed <= 0.03, scores.mistakes
    assert scores.app_f1 >= 0.97
    assert scores.thread_f1 >= 0.95, scores.mistakes
    assert scores.actors_exact >= 0.92, scores.mistakes


def test_pairwise_f1_punishes_merging_and_splitting():
    assert pairwise_f1([("a", 1), ("a", 1), (None, None), (None, None)]) == 1
    assert pairwise_f1([("a", 1), ("a", 1), ("b", 1)]) == 0.5
    assert pairwise_f1([("a", 1), ("a", 2)]) == 0
