import os
import subprocess

import pytest

from rafs.integrity.seal import run_sealed

pytestmark = pytest.mark.needs("git", "bwrap")


def follow_hints(done):
    for line in done.stderr.splitlines():
        if line.startswith("rafs: "):
            subprocess.run(line.split(": ", 2)[2], shell=True, check=True)


@pytest.mark.parametrize("afterwards", ["true", "git commit -qa --amend -m Mine", "rm -rf .git/*"])
def test_overwritten_work_is_kept_and_the_hint_puts_it_back(repository, repositories, afterwards):
    nested = repositories.create(repository.path / "nested")
    mine = {
        "code.py": b"half done\r\n",
        "my 'notes'.txt": b"new",
        "staged": b"\0",
        "nested/code.py": b"inner",
    }
    for name, content in {**mine, "untouched": b"same"}.items():
        (repository.path / name).write_bytes(content)
    (repository.path / "link").symlink_to("nowhere")
    repository.git("add", "staged")
    script = "echo x | tee code.py nested/code.py made; rm my* link; ln -sf made staged"
    done = repository.seal(f"{script}; {afterwards}")
    assert run_sealed(["true"], repository=repository.path).overwritten is None
    [copies] = (repository.path / ".git/rafs-seal").glob("uncommitted-*")
    assert not (copies / "untouched").exists()
    subprocess.run(done.stderr.rpartition("back: ")[2], shell=True, check=True)
    assert {name: (repository.path / name).read_bytes() for name in mine} == mine
    assert (repository.path / "link").is_symlink() and (repository.path / "made").read_text() == "x\n"
    assert (nested.path / "code.py.~1~").read_text() == "x\n"


def test_work_in_a_worktree_inside_its_repository_is_kept(repository):
    repository.git("worktree", "add", "--detach", "linked")
    (repository.path / "linked/code.py").write_text("half done")
    outcome = run_sealed(["rm", "code.py"], repository=repository.path / "linked")
    assert (outcome.overwritten / "code.py").read_text() == "half done"


def test_ignored_files_are_kept_but_not_caches_or_huge_ones(repository):
    repository.commit(".gitignore", ".env\ndata/\n__pycache__/\n")
    for name in (".env", "data/notes", "data/huge", "__pycache__/code.pyc"):
        (repository.path / name).parent.mkdir(exist_ok=True)
        (repository.path / name).write_text("mine")
    os.truncate(repository.path / "data/huge", 2**30)
    os.utime(repository.path / ".env", (1, 1))
    done = repository.seal("echo theirs > .env; rm -r data __pycache__")
    [copies] = (repository.path / ".git/rafs-seal").glob("uncommitted-*")
    assert {path.name for path in copies.rglob("*")} == {".env", "data", "notes"}
    assert copies.stat().st_mode & 0o077 == 0
    follow_hints(done)
    assert [(repository.path / name).read_text() for name in (".env", "data/notes")] == ["mine", "mine"]
    assert (repository.path / ".env").stat().st_mtime == 1


def test_nothing_is_kept_when_no_uncommitted_work_changed(repository):
    (repository.path / "notes").write_text("mine")
    done = repository.seal("echo fixed > code.py; touch notes")
    assert done.stderr == "" and not (repository.path / ".git/rafs-seal").exists()


def test_work_overwritten_before_a_kill_outlasts_later_runs(repository):
    (repository.path / "code.py").write_text("half done\n")
    line = repository.command_line("echo gone > code.py; echo ready; sleep 600")
    with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    run_sealed(["true"], repository=repository.path)
    [copy] = repository.path.glob(".git/rafs-seal/uncommitted-*/code.py")
    assert copy.read_text() == "half done\n"


@pytest.mark.parametrize("ending", ["detached", "unborn"])
def test_the_hint_fetches_every_branch_tag_and_stash(repository, ending):
    steps = [f"echo stash{number} > code.py; git stash -q" for number in range(3)]
    steps += ["git checkout -qb side; echo side > code.py; git commit -qam Side; git tag v9"]
    steps += ["git checkout -q --detach main; echo detached > code.py; git commit -qam Detached"]
    steps += ["git checkout -q --orphan empty"] * (ending == "unborn")
    follow_hints(repository.seal("; ".join(steps)))
    refs = repository.git("for-each-ref", "--format=%(refname)", "refs/sealed").split()
    found = {ref.split("/", 3)[3]: repository.git("show", f"{ref}:code.py") for ref in refs}
    assert found.pop("HEAD", "unborn") == ending
    stashes = {"stash": "stash2", "stash-1": "stash1", "stash-2": "stash0"}
    assert found == {"heads/main": "bug", "heads/side": "side", "tags/v9": "side", **stashes}
    assert repository.git("tag") == "v2"
