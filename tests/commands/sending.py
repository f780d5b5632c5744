"""What the tests of the clients share."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import FFMPEG, MODEL, ROOT, clip, edit, ffmpeg, run, scan, scores

CMAKE = os.environ.get("GLITCHWATCH_CMAKE", "cmake")
CONSUMER = ROOT / "tests/programs/consumer"
SYSTEM = {"PATH": "/usr/bin:/bin"}
CALM = "[hitch]\nenabled = no\n[low_frame_rate]\nenabled = no\n"


def write_play():
    """Writes 60 frames, black at 40, to play.mkv and play.rgb. Gives their scores."""
    edit(
        clip("clean"),
        "trim=0:2,drawbox=c=black:t=fill:enable='eq(n,40)'",
        "play.mkv",
        "-c:v",
        "libx264rgb",
        "-qp",
        0,
    )
    ffmpeg("-i", "play.mkv", "-pix_fmt", "rgb24", "-f", "rawvideo", "play.rgb")
    scan("play.mkv", "-m", MODEL, "--precision", "fp32", status=1)
    return pytest.approx([float(row["regularity"]) for row in scores()], abs=1e-4)


def check(printed, wanted):
    lines = [line.split(maxsplit=1) for line in printed.stdout.splitlines()]
    assert [float(rest) for kind, rest in lines if kind == "score"] == wanted
    assert [rest for kind, rest in lines if kind == "event"] == ["40 blank picture"]


def build(source, folder, *options):
    run(CMAKE, "-S", source, "-B", folder, *options, env=SYSTEM)
    run(CMAKE, "--build", folder, "--parallel", 2, env=SYSTEM)


def certify(name, subject, *options):
    """Writes NAME.crt and NAME.key. Unless it is the authority, the authority signs it."""
    signer = (
        "-CA",
        "authority.crt",
        "-CAkey",
        "authority.key",
        "-addext",
        "basicConstraints=CA:FALSE",
    )
    run(
        Path(FFMPEG).with_name("openssl"),
        *f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN={name}".split(),
        *("-keyout", f"{name}.key", "-out", f"{name}.crt", "-addext", f"subjectAltName={subject}"),
        *(() if name == "authority" else signer),
        *options,
    )
    return "--tls-cert", f"{name}.crt", "--tls-key", f"{name}.key"


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [one.getsockname()[1] for one in sockets]
    for one in sockets:
        one.close()
    return ports


@contextmanager
def proxy(*command, port):
    with subprocess.Popen(command) as process:
        try:
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None
                time.sleep(0.02)
            yield
        finally:
            process.terminate()


def nginx(servers, port):
    Path("nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log access.log;"
        "client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; uwsgi_temp_path d;"
        f"scgi_temp_path e; {servers} }}"
    )
    return proxy("nginx", "-p", Path.cwd(), "-c", "nginx.conf", "-e", "error.log", port=port)
