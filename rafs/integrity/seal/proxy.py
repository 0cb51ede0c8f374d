"""The one way out of the sandbox: Squid, which admits only the hosts on a list.

The sandbox has a network of its own with nothing on it. socat carries its requests over a Unix socket:

    command ─► socat (inside) ─► socket file ─► socat (outside) ─► Squid ─► listed hosts
"""

import re
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rafs.errors import ConfigError
from rafs.integrity.seal.programs import SealError, require
from rafs.integrity.seal.sandbox import ISOLATION, PRIVATE

# Only a broken start waits this long, so the limit is generous enough for a loaded machine.
START_SECONDS = 30

_HOST = re.compile(r"(\.?[a-z0-9][a-z0-9.-]*)(?::([0-9]{1,5}))?")
_WEB_PORTS = "80 443"
# Squid's usual port. The sandbox has its own network, so it is always free.
_INSIDE_PORT = 3128
# Squid refuses to run as root. This user exists only in its own namespace.
_UNPRIVILEGED = "65534"
_SETTINGS = """\
http_port 127.0.0.1:{port}
visible_hostname localhost
http_access deny manager
{rules}
http_access deny all
cache deny all
cache_mem 0
pinger_enable off
pid_filename none
netdb_filename none
forwarded_for delete
cache_log /tmp/proxy/squid.log
logformat hosts %Ss %>rd:%>rP
access_log stdio:/tmp/proxy/access.log hosts
"""
_OUTSIDE = (
    '"$1" UNIX-LISTEN:/tmp/proxy/door/socket,fork TCP:127.0.0.1:"$2" & exec "$3" -N -f /tmp/proxy/squid.conf'
)
_INSIDE = f"""\
for name in http_proxy https_proxy HTTP_PROXY HTTPS_PROXY
do export $name=http://127.0.0.1:{_INSIDE_PORT}; done
("$0" TCP-LISTEN:{_INSIDE_PORT},bind=127.0.0.1,fork UNIX-CONNECT:{PRIVATE}/door/socket >/dev/null 2>&1 &)
"$0" /dev/null TCP:127.0.0.1:{_INSIDE_PORT},retry={START_SECONDS * 100},interval=0.01 && exec "$@"
"""


def refused_hosts(folder: Path) -> tuple[str, ...]:
    """The hosts that were asked for and are not on the list."""
    entries = (line.split() for line in _read(folder / "access.log").splitlines())
    return tuple(sorted({entry[-1] for entry in entries if entry and "DENIED" in entry[0]}))


def access_rules(hosts: Sequence[str]) -> str:
    """Squid's rules for a list of hosts. With `-n`, a name that isn't listed is never even looked up."""
    rules = []
    for number, host in enumerate(hosts):
        found = _HOST.fullmatch(host.lower())
        if found is None or not 0 < int(found[2] or 1) < 2**16:
            raise ConfigError(f"can't allow {host!r}: write it as example.org, .example.org or localhost:80")
        rules += [
            f"acl host{number} dstdomain -n {found[1]}",
            f"acl port{number} port {found[2] or _WEB_PORTS}",
            f"http_access allow host{number} port{number}",
        ]
    return "\n".join(rules)


@contextmanager
def running_proxy(rules: str, folder: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Start Squid, if any host is allowed. It runs under bubblewrap, so that even a kill of rafs ends it.

    Yields the sandbox's options, and a prefix that starts a command once the inner end of the bridge listens.
    """
    if not rules:
        yield [], []
        return
    (folder / "door").mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "squid.conf").write_text(_SETTINGS.format(port=port, rules=rules), encoding="utf-8")
    system = ("--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", "/tmp", "--chdir", "/")
    identity = ("--share-net", "--uid", _UNPRIVILEGED, "--gid", _UNPRIVILEGED)
    start = ("/bin/sh", "-c", _OUTSIDE, "sh", require("socat"), str(port), require("squid"))
    line = [require("bwrap"), *ISOLATION, *identity, *system, "--bind", str(folder), "/tmp/proxy", *start]
    with (folder / "start.log").open("wb") as log:
        process = subprocess.Popen(line, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        _wait_until_ready(process, folder)
        door = ["--ro-bind", str(folder / "door"), str(PRIVATE / "door")]
        yield door, ["/bin/sh", "-c", _INSIDE, require("socat")]
    finally:
        process.kill()
        process.wait()


def _wait_until_ready(process: "subprocess.Popen[bytes]", folder: Path) -> None:
    """Wait for Squid's log to say that it listens. An open port could be another program's."""
    deadline = time.monotonic() + START_SECONDS
    while not ("Accepting HTTP" in _read(folder / "squid.log") and (folder / "door" / "socket").exists()):
        if process.poll() is not None or time.monotonic() > deadline:
            said = _read(folder / "start.log") or _read(folder / "squid.log")
            raise SealError(f"Squid did not start: {said.strip()[-500:]}")
        time.sleep(0.02)


def _read(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
