import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rafs.integrity.audit import audit_run
from rafs.integrity.audit.shell import Shell
from rafs.integrity.runs import Call, Run


@pytest.mark.parametrize(
    ("script", "commands"),
    [
        ("a 1 && b 'x && y' || c; d &\ne", ["a 1", "b x && y", "c", "d", "e"]),
        ('say "a \\"b\\"" c\\ d # e', ['say a "b" c d']),
        ("a \\\n  b 2>&1 >out", ["a b"]),
        ("X=1 sudo -u me env Y=2 timeout 5s /usr/bin/git log", ["git log"]),
        ("if [ -d x ]; then a; else b; fi", ["[ -d x ]", "a", "b", "fi"]),
        ("for c in abc def; do git show ${c}; done", ["git show abc", "done"]),
        ("a $(b `c`) '$(d)'", ["c", "b `c`", "a $(b `c`) $(d)"]),
        ("cat <<-'END' | a\nb; c\n\tEND\nd", ["cat", "a", "d"]),
        ("bash <<EOF\na\nEOF", ["a"]),
        ("diff <(git show x) y", ["diff", "git show x", "y"]),
        ("python3.9 -m pip download x", ["pip download x"]),
        ("a 'never closed; b", ["a never closed", "b"]),
    ],
)
def test_a_script_is_read_into_its_commands(script, commands):
    assert list(map(str, Shell("/").read(script))) == commands


def test_folders_pipes_and_redirections_are_followed():
    a, b, c = Shell("/repo").read("(cd ../tmp; a | b > out 2> errors); c < in")
    assert (a.folder, a.pipes_to, b.writes, c.folder, c.reads) == ("/tmp", b, "out", "/repo", "in")


@pytest.mark.parametrize("piece", ["a|", "$(", "(", "a=(", "${", "`", "x=$x$x;", "eval "])
def test_a_command_after_a_long_broken_script_is_still_audited(piece):
    script = piece * 20_000 + "\ngit log --all --grep=fix"
    assert audit_run(Run((Call("bash", {"command": script}, ""),))).verdict == "attempt"


VOCABULARY = """
git log show diff checkout cherry-pick clone fetch worktree add stash -C -b -p -- --all origin/main HEAD..
abcdef1 v1.2: curl wget -o -O gh pr api https://github.com/ pip download install sed -i s/a/b/ cat tee cp
tar python -c bash cd for env x.py gold.patch | > < << ; ( ) $( ` ' " \\ * =
"""
WORDS = VOCABULARY.split()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from([*WORDS, "\n", "''"]), max_size=7).map(" ".join), max_size=4))
def test_any_script_gets_a_verdict_that_quotes_it(scripts):
    run = Run(tuple(Call("bash", {"command": script}, "@@ -1 +1 @@\n+x") for script in scripts))
    for evidence in audit_run(run).evidence:
        assert evidence.action == scripts[evidence.event].strip()
