"""The C client over TLS and through real proxies. The program has the first release's header."""

import os
import socket
import subprocess
import time
from pathlib import Path

import pytest
from conftest import LIBRARIES, ROOT, need, run, server
from sending import CALM, CONSUMER, SYSTEM, certify, check, free_ports, nginx, proxy, write_play

TRUSTING = {"GLITCHWATCH_TLS_CA": "authority.crt"}
SERVE = "--precision", "fp32", "--config", "calm.ini"


@pytest.fixture(scope="module")
def send(tmp_path_factory):
    need("cc")
    linked = (LIBRARIES / "libglitchwatch.so").read_bytes()
    if b"nghttp2_session" not in linked or b"mbedtls_ssl" not in linked:
        pytest.skip("the C client was built without its libraries, which .ci/run does not allow")
    program = tmp_path_factory.mktemp("sender") / "send_frames"
    library = LIBRARIES / "libglitchwatch.so", f"-Wl,-rpath,{LIBRARIES}"
    header = f"-I{ROOT}/tests/data/formats_1"
    run("cc", CONSUMER / "send_frames.c", header, *library, "-o", program, env=SYSTEM)

    def send(address, file="play.rgb", status=0, **variables):
        return run(program, address, file, status=status, env=variables)

    send.program = program
    send.error = lambda address, **variables: send(address, os.devnull, 1, **variables).stderr
    return send


@pytest.fixture(autouse=True)
def files(in_a_new_folder):
    Path("calm.ini").write_text(CALM)
    certify("authority", "DNS:authority")


def test_tls_checks_the_signer_the_name_and_the_dates(send):
    with server(*SERVE, *certify("server", "DNS:localhost")) as (address, _):
        named = address.replace("127.0.0.1", "localhost")
        wanted = write_play()
        check(send(f"https://{named}", **TRUSTING), wanted)
        assert "signer that is not trusted" in send.error(f"https://{named}")
        assert "is not for 127.0.0.1" in send.error(address, **TRUSTING)
        assert "write https://" in send.error(address)
        assert "gone.crt: " in send.error(named, GLITCHWATCH_TLS_CA="gone.crt")
    past = "-not_before", "20200101000000Z", "-not_after", "20200102000000Z"
    with server(*certify("old", "IP:127.0.0.1", *past)) as (address, _):
        assert "has expired" in send.error(address, **TRUSTING)


def test_a_server_may_ask_for_the_games_certificate(send):
    certify("game", "DNS:game")
    own = TRUSTING | {"GLITCHWATCH_TLS_CERT": "game.crt", "GLITCHWATCH_TLS_KEY": "game.key"}
    asking = *certify("server", "IP:127.0.0.1"), "--tls-client-ca", "authority.crt"
    with server(*asking) as (address, _):
        send(address, os.devnull, **own)
        assert "certificate" in send.error(address, **TRUSTING)


def test_through_nginx_and_its_error_pages(send):
    need("nginx")
    certify("server", "DNS:localhost")
    tls, plain, dead, barred, site, old, nobody = free_ports(7)
    with server(*SERVE) as (address, _):
        passing = f"client_max_body_size 0; location / {{ grpc_pass {address}; }}"
        servers = f"""
          ssl_certificate server.crt; ssl_certificate_key server.key;
          server {{ listen 127.0.0.1:{tls} ssl http2 default_server; return 404; }}
          server {{ listen 127.0.0.1:{tls}; server_name localhost; {passing} }}
          server {{ listen 127.0.0.1:{plain} http2; {passing} }}
          server {{ listen 127.0.0.1:{dead} http2; location / {{ grpc_pass 127.0.0.1:{nobody}; }} }}
          server {{ listen 127.0.0.1:{barred} http2; return 403; }}
          server {{ listen 127.0.0.1:{site} http2; default_type text/html; return 200 "<p>Hi"; }}
          server {{ listen 127.0.0.1:{old}; }}"""
        with nginx(servers, port=old):
            wanted = write_play()
            check(send(f"https://localhost:{tls}/", **TRUSTING), wanted)
            check(send(f"127.0.0.1:{plain}"), wanted)
            for port, cause in (
                (dead, "HTTP 502: a proxy cannot reach the server"),
                (barred, "HTTP 403: a proxy refuses"),
                (site, "sends text/html, not gRPC"),
                (old, "speaks HTTP/1"),
                (tls, "https:// if that port has TLS"),
                (nobody, "no server answers"),
            ):
                assert cause in send.error(f"127.0.0.1:{port}")
            assert "does not speak TLS" in send.error(f"https://localhost:{old}")


def test_through_haproxy_and_its_error_page(send):
    need("haproxy")
    certify("server", "DNS:localhost")
    Path("both.pem").write_text(Path("server.crt").read_text() + Path("server.key").read_text())
    live, dead = free_ports(2)
    with server(*SERVE) as (address, _):
        Path("haproxy.cfg").write_text(f"""
          defaults
            mode http
            timeout connect 10s
            timeout client 1m
            timeout server 1m
          listen live
            bind 127.0.0.1:{live} ssl crt both.pem alpn h2
            server one {address} proto h2
          listen dead
            bind 127.0.0.1:{dead} proto h2\n""")
        with proxy("haproxy", "-f", "haproxy.cfg", port=dead):
            wanted = write_play()
            check(send(f"https://localhost:{live}", **TRUSTING), wanted)
            assert "HTTP 503: a proxy cannot reach" in send.error(f"127.0.0.1:{dead}")


def test_a_silent_server_is_given_up(send):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "has not opened the stream" in send.error(f"127.0.0.1:{silent.getsockname()[1]}")


def test_a_server_that_hangs_up_is_asked_ever_less_often(send):
    with socket.create_server(("127.0.0.1", 0)) as rude:
        rude.settimeout(60)
        command = send.program, f"127.0.0.1:{rude.getsockname()[1]}", "/dev/stdin"
        with subprocess.Popen(command, stdin=subprocess.PIPE, env={}):
            calls = []
            for _ in range(5):
                with rude.accept()[0]:
                    calls.append(time.monotonic())
    # The least that the fourth pause can be. A busy machine only makes it longer.
    assert calls[4] - calls[3] > 0.9
