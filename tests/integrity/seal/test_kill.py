import subprocess
import time

import psutil
import pytest

from rafs.integrity.seal import SealError, run_sealed

pytestmark = pytest.mark.needs("git", "bwrap", "squid", "socat")

WORK = "echo first > code.py; git commit -qam First; echo second > code.py; echo ready; sleep 600"


def test_a_kill_keeps_the_work_and_leaves_no_process(repository, serve):
    before = repository.history()
    line = repository.command_line(WORK, "--allow", serve("package").address)
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            with pytest.raises(SealError, match="another sealed command"):
                run_sealed(["true"], repository=repository.path)
            children = psutil.Process(process.pid).children(recursive=True)
            assert "squid" in {child.name() for child in children if child.is_running()}
        finally:
            process.kill()
    _, alive = psutil.wait_procs(children, timeout=5)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert repository.history() == before
    assert (repository.path / "code.py").read_text() == "second\n"
    assert run_sealed(["true"], repository=repository.path).exit_code == 0
    [kept] = (repository.path / ".git" / "rafs-seal").glob("*/0")
    repository.git("fetch", kept)
    assert repository.git("show", "FETCH_HEAD:code.py") == "first"


def test_a_kill_during_the_setting_up_loses_nothing(repository):
    (repository.path / "code.py").write_text("uncommitted\n")
    before = repository.history()
    home = repository.path / ".git" / "rafs-seal"
    for stage in ("*", "*/0", "*/0/index", "*/0/refs/heads/main", "*/inventory"):
        earlier = set(home.glob(stage))
        with subprocess.Popen(repository.command_line("sleep 5")) as process:
            while set(home.glob(stage)) <= earlier and process.poll() is None:
                time.sleep(0.002)
            process.kill()
        assert repository.history() == before
        assert (repository.path / "code.py").read_text() == "uncommitted\n"
    assert run_sealed(["true"], repository=repository.path).exit_code == 0
    assert not home.exists()
