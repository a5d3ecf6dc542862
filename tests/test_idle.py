import queue

from synaptide_adapters.system.idle import IdleTimer


def test_it_rests_once_after_each_spell_of_use():
    rests = queue.SimpleQueue()
    timer = IdleTimer(0.01, lambda: rests.put("rested"))
    for _ in range(2):
        timer.touch()
        assert rests.get(timeout=60) == "rested" and rests.empty()
