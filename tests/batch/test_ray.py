"""A real Ray cluster, which the command starts on loopback."""

import os
import subprocess
from contextlib import suppress

import psutil


def scoring_actors(process):
    actors = []
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if "ScoreBatches" in " ".join(child.cmdline()):
                actors.append(child)
    return actors


def test_ray_gives_the_local_engines_file_though_its_workers_are_killed(
    tmp_path, long_run, score_command, wait_until_saved
):
    source, expected = long_run
    out = tmp_path / "out.jsonl"
    environment = {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"}
    command = score_command(source, "-o", out, "--engine", "ray")
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert wait_until_saved(process, out, len(expected) // 10)
            killed = scoring_actors(process)
            for actor in killed:
                actor.kill()
            summary, _ = process.communicate(timeout=300)
        finally:
            process.kill()
    assert killed
    assert "Scored 1,000 traces" in summary
    assert out.read_bytes() == expected
