"""`synaptide stop` holds until the user or an agent needs the service again."""

from contextlib import closing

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
