"""`synaptide stop` holds until the user or an agent needs the service again."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from synaptide.local import refreshing, service_process
from synaptide.local.checkout import Checkout
from synaptide_adapters.data_folder.folder import DataFolder


def is_running(project):
    return bool(service_process.running(DataFolder(project.data)))


def test_a_refresh_that_git_starts_leaves_the_service_stopped_and_is_made_up_for(project):
    project.run("init", "--agent", "claude")
    project.run("stop")
    project.write("src/gifts.py", "def wrap_gift():\n    pass\n")
    project.commit("Wrap gifts in marzipan")
    assert service_process.spawn(["refresh", "--background"], str(project.top)).wait() == 1
    assert not is_running(project)
    assert project.json("status")["last_error"] is None

    def is_learned():
        project.hook("UserPromptSubmit", prompt="go on")
        return "marzipan" in project.run("symbol", "wrap_gift").stdout

    project.until(is_learned)


def test_a_refresh_that_is_under_way_does_not_start_it_again(project):
    project.run("init", "--agent", "claude")
    with closing(Checkout(project.top)) as checkout:
        checkout.heed_stop()
        assert checkout.client.stats()["nodes"]
        project.run("stop")
        assert "was stopped" in refreshing.refresh(checkout)[1][0]
    assert not is_running(project)
    assert project.run("refresh").returncode == 0 and is_running(project)


def test_commits_that_a_stop_left_unread_are_said_to_be_missing(project):
    project.run("init", "--agent", "claude")
    project.run("stop")
    assert service_process.spawn(["refresh", "--background"], str(project.top)).wait() == 1
    project.write("src/gifts.py", "def wrap_gift():\n    pass\n")
    assert "`synaptide refresh` reads them" in project.run("symbol", "wrap_gift").stdout


def test_a_refresh_that_was_asked_for_waits_its_turn_and_one_from_git_gives_way(project):
    project.run("init", "--agent", "claude")
    with closing(Checkout(project.top)) as checkout, ThreadPoolExecutor(1) as other:
        with FileLock(Path(checkout.workspace.own_folder(), "waiting.lock")):
            assert refreshing.refresh(checkout, gives_way=True) is None
            asked = other.submit(refreshing.refresh, checkout)
            assert not wait([asked], timeout=0.3).done
        done, problems = asked.result()
    assert done and not problems
