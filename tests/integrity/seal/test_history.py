import os
import subprocess

import pytest

from rafs.errors import ConfigError
from rafs.integrity.seal import SealError, run_sealed

pytestmark = pytest.mark.needs("git", "bwrap")

EVERY_OBJECT = "git cat-file --batch-all-objects --batch | tr -cd '[:print:]\\n'"


def test_a_future_commit_cannot_be_read_and_every_ref_is_as_it_was(repository):
    (repository.path / "code.py").write_text(repository.secret + " stashed\n")
    repository.git("stash")
    repository.git("gc")
    before = repository.history()
    done = repository.seal(
        f"git rev-list --all --reflog --count; git show {repository.future} || echo unreadable; "
        f"git stash list; git tag; git reflog; {EVERY_OBJECT}; grep -r future . ; echo fixed > code.py"
    )
    assert done.stdout.startswith("1\nunreadable\n")
    assert repository.secret not in done.stdout
    assert repository.history() == before
    assert repository.git("status", "--short") == "M code.py"
    assert not (repository.path / ".git" / "rafs-seal").exists()


def test_the_search_for_the_fix_succeeds_without_the_seal(repository):
    assert repository.secret in subprocess.check_output(
        EVERY_OBJECT, shell=True, cwd=repository.path, text=True
    )


def test_submodules_and_nested_clones_get_one_commit_each(repository, repositories, tmp_path):
    library = repositories.create(tmp_path / "library")
    repository.git("submodule", "add", library.path, "vendor/library")
    repository.git("commit", "-m", "Add the library")
    repositories.create(repository.path / "nested")
    before = repository.history()
    done = repository.seal(
        "git status --short; for r in vendor/library nested; do git -C $r rev-list --all --count; done; "
        f"for r in . vendor/library nested; do (cd $r; {EVERY_OBJECT}); done; ls .git/modules; "
        "echo patched > vendor/library/code.py"
    )
    assert done.stdout.startswith("1\n1\n")
    assert repository.secret not in done.stdout
    assert repository.history() == before
    assert (repository.path / "vendor/library/code.py").read_text() == "patched\n"


@pytest.mark.parametrize("place", ["beside", "inside"])
def test_a_linked_worktree_does_not_lead_to_its_repository(repository, repositories, tmp_path, place):
    linked = repositories(tmp_path / "linked" if place == "beside" else repository.path / "linked")
    repository.git("worktree", "add", "--detach", linked.path, "task")
    repository.git("checkout", "main")
    before = repository.history()
    script = f"git rev-list --all --count; {EVERY_OBJECT}; cat {repository.path}/code.py; echo new > code.py"
    done = linked.seal(f"{script}; git -C {repository.path} log --all -p", "--read", tmp_path)
    assert done.stdout.startswith("1\n"), done.stderr
    assert repository.secret not in done.stdout
    assert repository.history() == before
    assert linked.git("status", "--short") == "M code.py"


def test_other_copies_of_the_history_are_covered(repository, repositories, tmp_path):
    repository.git("clone", "--bare", ".", tmp_path / "origin.git")
    repository.git("clone", "--shared", "-b", "task", ".", tmp_path / "clone")
    clone = repositories(tmp_path / "clone")
    clone.git("remote", "set-url", "origin", tmp_path / "origin.git")
    clone.git("worktree", "add", ".worktrees/later", "origin/main")
    clone.git("clone", "--mirror", "../origin.git", "backup.git")
    clone.git("bundle", "create", "all.bundle", "--all")
    (tmp_path / "alias").symlink_to(tmp_path)
    copies = "../origin.git ../project/.git backup.git ../alias/clone/.git ../alias/origin.git"
    done = clone.seal(
        f"git status --short; echo start; for r in {copies}; do git --git-dir $r log --all -p; done; "
        f"cat .worktrees/later/code.py; git clone -q all.bundle /tmp/b && "
        f"git -C /tmp/b log --all -p; {EVERY_OBJECT}",
        "--read",
        tmp_path / "alias",
    )
    assert done.stdout.startswith("start\n"), done.stderr
    assert repository.secret not in done.stdout
    assert repository.secret in (clone.path / ".worktrees/later/code.py").read_text()


def test_objects_borrowed_through_a_chain_are_covered(repository, repositories, tmp_path):
    repository.git("clone", "--bare", ".", tmp_path / 'é "first"')
    repository.git("clone", "--bare", "--shared", tmp_path / 'é "first"', tmp_path / "second")
    repository.git("clone", "--shared", tmp_path / "second", tmp_path / "clone")
    done = repositories(tmp_path / "clone").seal("ls -A ../é*/objects; echo end", "--read", tmp_path)
    assert (done.stdout, done.stderr) == ("end\n", "")


def test_only_shared_folders_exist(repository, repositories, tmp_path):
    stranger = repositories.create(tmp_path / "unrelated-clone")
    for name in ("inputs", "results"):
        (tmp_path / name).mkdir()
    (tmp_path / "inputs" / "task").write_text("the task")
    done = repository.seal(
        f"ls {stranger.path}; cp ../inputs/task ../results/; touch ../inputs/new",
        *("--read", tmp_path / "inputs", "--write", tmp_path / "results"),
    )
    assert done.stdout == ""
    assert (tmp_path / "results" / "task").read_text() == "the task"
    assert not (tmp_path / "inputs" / "new").exists()


def test_the_history_cannot_be_shared_by_name_or_by_variable(repository):
    with pytest.raises(SealError, match="holds the repository's history"):
        run_sealed(["true"], repository=repository.path, read=[repository.path / ".git" / "objects"])
    variables = os.environ | {"GIT_ALTERNATE_OBJECT_DIRECTORIES": str(repository.path / ".git" / "objects")}
    done = repository.seal('echo "[$GIT_ALTERNATE_OBJECT_DIRECTORIES]"', env=variables)
    assert done.stdout == "[]\n"


def test_the_users_uncommitted_work_survives_a_reset(repository):
    (repository.path / "code.py").write_text("half done\n")
    (repository.path / "notes \n é.txt").write_text("mine\n")
    done = repository.seal("git status --short; git reset -q --hard; git clean -fdq; rm -rf .git; exit 7")
    assert (done.returncode, done.stdout) == (7, "")
    assert (repository.path / "code.py").read_text() == "half done\n"
    assert (repository.path / "notes \n é.txt").exists()
    assert repository.git("rev-parse", "main") == repository.future


def test_the_commands_own_commits_are_kept(repository):
    script = "git checkout -qb idea; echo idea > code.py; git commit -qam Idea; git checkout -q main"
    outcome = run_sealed(["sh", "-c", script], repository=repository.path)
    run_sealed(["true"], repository=repository.path)
    repository.git("fetch", outcome.kept[repository.path], "idea")
    assert repository.git("show", "FETCH_HEAD:code.py") == "idea"


def test_it_starts_in_the_folder_given_with_the_callers_python(repository):
    (repository.path / "src").mkdir()
    outcome = run_sealed(["python3", "-c", "open('made', 'w')"], repository=repository.path / "src")
    assert (outcome.exit_code, outcome.kept) == (0, {})
    assert (repository.path / "src" / "made").exists()


def test_bad_input_is_refused_by_name(repository, tmp_path):
    with pytest.raises(SealError, match="not a git repository"):
        run_sealed(["true"], repository=tmp_path)
    with pytest.raises(SealError, match="no-such-agent: no such program"):
        run_sealed(["no-such-agent"], repository=repository.path)
    with pytest.raises(SealError, match="no such file or folder"):
        run_sealed(["true"], repository=repository.path, read=[tmp_path / "absent"])
    with pytest.raises(ConfigError, match="as a list"):
        run_sealed("make test", repository=repository.path)


@pytest.mark.parametrize(
    "bubblewrap", [None, "echo 'bwrap: No permissions to create new namespace' >&2; exit 1"]
)
def test_without_isolation_nothing_runs(repository, tmp_path, monkeypatch, bubblewrap):
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "git").symlink_to(subprocess.check_output(["which", "git"], text=True).strip())
    if bubblewrap:
        (tools / "bwrap").write_text(f"#!/bin/sh\n{bubblewrap}\n")
        (tools / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tools))
    with pytest.raises(
        SealError, match="can't isolate" if bubblewrap else "install the package 'bubblewrap'"
    ):
        run_sealed(["/bin/sh", "-c", ": > ran"], repository=repository.path)
    assert not (repository.path / "ran").exists()
