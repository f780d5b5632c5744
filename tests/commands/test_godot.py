"""The add-on's connection, in Godot 3. test_watch.py has it find a bug."""

import json
import shutil
import socket
from pathlib import Path

import pytest
from conftest import ROOT, need, run, server
from sending import SYSTEM, free_ports, nginx


@pytest.fixture
def play(in_a_new_folder):
    need("godot3", "xvfb-run")
    shutil.copytree(ROOT / "examples/godot", ".", dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/programs/add_on_probe.gd", ".")

    def play(address, *launcher, until="never"):
        game = "godot3", "--audio-driver", "Dummy", "--script", "add_on_probe.gd"
        variables = {"HOME": str(Path.cwd()), "GLITCHWATCH_SERVER": address, "UNTIL": until}
        done = run("xvfb-run", "-a", *launcher, *game, env=SYSTEM | variables)
        assert "SCRIPT ERROR" not in done.stdout + done.stderr
        return done.stdout

    return play


def test_it_names_its_server_to_a_proxy_and_draws_on_while_that_name_is_looked_up(play):
    need("nginx", "cc")
    shim = "-D_GNU_SOURCE", "-shared", "-fPIC", ROOT / "tests/programs/slow_names.c"
    run("cc", *shim, "-o", "slow.so", env=SYSTEM)
    (port,) = free_ports(1)
    with server() as (address, _):
        servers = f"""
          server {{ listen 127.0.0.1:{port} http2 default_server; return 403; }}
          server {{ listen 127.0.0.1:{port}; server_name localhost;
                    location / {{ grpc_pass {address}; }} }}"""
        with nginx(servers, port=port):
            slowly = "env", "LD_PRELOAD=./slow.so"
            assert "\nscored\n" in play(f"localhost:{port}", *slowly, until="HTTP")
            assert "a proxy answers with HTTP 403" in play(f"127.0.0.1:{port}", until="HTTP")


def test_it_gives_up_a_silent_server_and_encodes_linear_light(play):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        printed = play(f"127.0.0.1:{silent.getsockname()[1]}", until="server")
    assert "the server does not answer" in printed
    shown = json.loads(printed.split("linear ")[1].splitlines()[0])
    assert shown == pytest.approx([128, 64, 255], abs=3)
