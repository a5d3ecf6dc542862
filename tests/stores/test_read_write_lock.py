"""Each test holds the lock in one thread, and sees whether another gets in before it is released."""

import threading

import pytest

from synaptide.core.read_write_lock import ReadWriteLock

A_WHILE = 0.2
AT_MOST = 30


def enter(block):
    """Enters the block in another thread and leaves it at once. Returns an event that is set once it was in."""
    was_in = threading.Event()

    def run():
        with block():
            was_in.set()

    threading.Thread(target=run, daemon=True).start()
    return was_in


def test_readers_do_not_wait_for_each_other():
    lock = ReadWriteLock()
    with lock.shared():
        assert enter(lock.shared).wait(AT_MOST)


def test_a_writer_waits_for_the_last_reader():
    lock = ReadWriteLock()
    with lock.shared():
        with lock.shared():
            wrote = enter(lock.exclusive)
            assert not wrote.wait(A_WHILE)
        assert not wrote.wait(A_WHILE)
    assert wrote.wait(AT_MOST)


def test_readers_wait_for_a_writer():
    lock = ReadWriteLock()
    with lock.exclusive():
        reads = [enter(lock.shared) for _ in range(3)]
        assert not any(read.wait(A_WHILE) for read in reads)
    assert all(read.wait(AT_MOST) for read in reads)


def test_new_readers_wait_behind_a_waiting_writer():
    lock = ReadWriteLock()
    with lock.shared():
        wrote = enter(lock.exclusive)
        # Readers get in until the writer has begun to wait.
        assert any(not enter(lock.shared).wait(A_WHILE) for _ in range(10_000))
    assert wrote.wait(AT_MOST)


@pytest.mark.parametrize("side", ["shared", "exclusive"])
def test_an_error_inside_the_block_releases_the_lock(side):
    lock = ReadWriteLock()
    with pytest.raises(KeyError), getattr(lock, side)():
        raise KeyError
    assert enter(lock.shared).wait(AT_MOST) and enter(lock.exclusive).wait(AT_MOST)
