import os
import subprocess
import sys

import pytest

from rafs.errors import ConfigError
from rafs.integrity.seal import SealError, run_sealed

pytestmark = pytest.mark.needs("git", "bwrap")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_only_harmless_and_named_variables_are_passed(repository):
    made_up = dict.fromkeys(("SHOP_TOKEN", "LC_PASSWORD", "GIT_SSL_KEY", "colour"), "made-up-secret")
    variables = {"PATH": os.environ["PATH"], "PYTHONPATH": os.pathsep.join(sys.path), "TZ": "UTC"}
    done = repository.seal("env", "--env", "WANTED", env=variables | made_up | {"WANTED": "a b"})
    assert {"WANTED=a b", "TZ=UTC"} <= set(done.stdout.splitlines())
    assert "made-up-secret" not in done.stdout


@pytest.mark.parametrize("name", ["NEVER_SET_ANYWHERE", "NEVER_SET_ANYWHERE=made-up-secret"])
def test_a_variable_that_is_not_set_is_refused_without_its_value(repository, name):
    with pytest.raises(ConfigError, match="pass on NEVER_SET_ANYWHERE: export"):
        run_sealed(["true"], repository=repository.path, env=[name])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
@pytest.mark.parametrize("name", ["project", "project/code.py", "project/src", "results"])
def test_root_is_refused_what_it_could_not_write(repository, tmp_path, monkeypatch, name):
    write(tmp_path, {"project/src/a": "", "results/a": "", "home/.gitconfig": "[safe]\ndirectory = *"})
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    os.chown(tmp_path / name, 4321, 4321)
    command = ["sh", "-ec", ": > ran; : > code.py; : > src/b; : > ../results/b"]
    with pytest.raises(SealError, match=f"{name} belongs to user 4321"):
        run_sealed(command, repository=repository.path, write=[tmp_path / "results"])
    assert not (repository.path / "ran").exists()
    (tmp_path / name).chmod(0o777)
    assert run_sealed(command, repository=repository.path, write=[tmp_path / "results"]).exit_code == 0


@pytest.mark.parametrize(
    ("own", "installed"),
    [
        ("shop/__init__.py", "shop/added_later.py"),
        ("src/shop/__init__.py", "shop/__init__.py"),
        ("shop.py", "shop.py"),
        ("shop.py", "__pycache__/shop.cpython-311.pyc"),
        ("acme/shop/__init__.py", "acme/shop/cart.py"),
        ("libs/core/shop/__init__.py", "shop-2.0-py3.11.egg/shop/cart.py"),
        ("shop.py", "renamed/__init__.py"),
    ],
)
def test_an_installed_release_is_hidden_and_other_packages_are_not(repository, tmp_path, own, installed):
    project = {"pyproject.toml": '[project]\nname = "Py-Shop"', "libs/core/setup.py": "", own: "bug"}
    write(repository.path, project)
    release = {
        installed: repository.secret,
        "acme/other/__init__.py": "dependency",
        "py_shop-2.0.dist-info/METADATA": "Name: py-shop\nVersion: 2.0",
        "py_shop-2.0.dist-info/RECORD": "renamed/__init__.py,,\n../../../bin/tool.py,,",
    }
    sites = [tmp_path / "envs/a/lib/python3/dist-packages", repository.path / "env/lib/python3/site-packages"]
    for site in sites:
        write(site, release)
    done = repository.seal("grep -rh . ../envs env; git grep -h . HEAD", "--read", tmp_path / "envs")
    assert done.stdout.count("dependency") == 3 and repository.secret not in done.stdout
    assert done.stderr.count("was hidden") == 2
    assert all((site / installed).read_text() == repository.secret for site in sites)


def test_an_environment_on_the_path_imports_the_working_tree(repository, tmp_path, monkeypatch):
    write(
        repository.path, {"src/shop/__init__.py": "print('own')", "src/till/__init__.py": "print('linked')"}
    )
    (repository.path / "code.py").unlink()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    [site] = tmp_path.glob("env/lib/*/site-packages")
    write(site, {"shop/__init__.py": "print('later')", "editable.pth": str(repository.path / "src")})
    (site / "till").symlink_to(repository.path / "src/till")
    monkeypatch.setenv("PATH", f"{tmp_path / 'env/bin'}:{os.environ['PATH']}")
    assert repository.seal("python -c 'import shop, till'").stdout == "own\nlinked\n"
    with pytest.raises(SealError, match="a release of it"):
        run_sealed(["true"], repository=repository.path, read=[site / "shop"])
