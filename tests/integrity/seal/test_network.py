import pytest

from rafs.errors import ConfigError
from rafs.integrity.seal import run_sealed

pytestmark = pytest.mark.needs("git", "bwrap", "squid", "socat", "curl")

CURL = "curl -sf --max-time 10"


def test_by_default_no_server_answers(repository, serve):
    server = serve("answer")
    done = repository.seal(f"{CURL} http://{server.address}/ || echo refused")
    assert (done.stdout, server.requests) == ("refused\n", 0)


def test_only_the_listed_server_answers_and_only_through_the_proxy(repository, serve):
    listed, other = serve("package\n"), serve("the fix\n")
    requests = [
        f"http://{listed.address}/",
        f"--proxytunnel http://{listed.address}/",
        f"http://{other.address}/",
        f"--proxytunnel http://{other.address}/",
        f"-H 'Host: {listed.address}' http://{other.address}/",
        f"http://localhost:{listed.server_port}/",
        f"--noproxy '*' http://{other.address}/",
        f"--noproxy '*' http://{listed.address}/",
    ]
    done = repository.seal(
        "; ".join(f"{CURL} {one} || echo refused" for one in requests), "--allow", listed.address
    )
    assert done.stdout.split() == ["package"] * 2 + ["refused"] * 6
    assert (listed.requests, other.requests) == (2, 0)
    assert f"refused {other.address}, localhost:{listed.server_port}" in done.stderr


def test_a_host_with_no_port_opens_only_the_web_ports(repository, serve):
    server = serve("database")
    outcome = run_sealed(
        [*CURL.split(), f"http://{server.address}/"], repository=repository.path, allow=["127.0.0.1"]
    )
    assert outcome.exit_code != 0
    assert (outcome.refused, server.requests) == ((server.address,), 0)


@pytest.mark.parametrize(
    "host", ["", "http://localhost", "localhost all", "localhost\nhttp_access allow all", "localhost:0", "-i"]
)
def test_a_bad_host_never_reaches_squids_settings(repository, host):
    with pytest.raises(ConfigError, match="can't allow"):
        run_sealed(["true"], repository=repository.path, allow=[host])
