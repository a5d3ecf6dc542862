import pytest

from synaptide.usage.beliefs.belief import Belief


def after(*outcomes):
    belief = Belief()
    for useful in outcomes:
        belief = belief.after(useful, 0)
    return belief


def test_evidence_is_capped_so_that_a_belief_can_still_change():
    sure = after(*[True, True, True, False] * 200)
    assert (sure.alpha + sure.beta, sure.mean) == pytest.approx((100, 0.75), abs=0.01)
    assert after(*[True] * 1000, *[False] * 100).mean < 0.5
    assert after(*[False] * 1000).alpha == 1


def test_surprise_and_drift_speed_fading_and_connections_slow_it():
    expected, surprised = after(False, True, True, True, True), after(True, True, True, True, False)
    assert surprised.retention(90) < expected.retention(90) < expected.retention(90, degree=50)
    assert surprised.retention(90, surprise=False) == pytest.approx(0.5)
    assert expected.retention(90, drift=0.9) == pytest.approx(expected.retention(90, drift=0.8) ** 2.5)


def test_the_lighthouse_never_sinks_under_its_floor():
    belief = after(True, True)
    assert belief.weight(belief.retention(5000)) == pytest.approx(0)
    assert belief.weight(belief.retention(5000), is_lighthouse=True) == pytest.approx(0.4 * 0.75)
