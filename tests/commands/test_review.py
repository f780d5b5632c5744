"""The review page in a real browser, and its server."""

import http.client
import json
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from conftest import glitchwatch, run
from projects import LATEST, bugs, check, history, outside_ci, review, small_game  # noqa: F401
from test_project import corner, screenshots
from test_stills import ODD_NAME, draw, icon

ODD_TITLE = '<img src=x onerror=alert(1)> "wall" # 2'


class Caller:
    """Asks as the page does."""

    def __init__(self, link, **tls):
        self.link, self.tls = urlsplit(link), tls
        self.token = parse_qs(self.link.query)["token"][0]

    def ask(self, path, body=None, **headers):
        kind = http.client.HTTPSConnection if self.tls else http.client.HTTPConnection
        connection = kind(self.link.netloc, **self.tls)
        usual = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        connection.request("POST" if body else "GET", path, body, usual | headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode(errors="replace")

    def board(self):
        board = json.loads(self.ask("/cards")[1])["board"]
        self.results = board["results"]
        return board

    def send(self, action="decide", by="Ann", **fields):
        return self.ask(f"/{action}", urlencode({"results": self.results, "by": by, **fields}))

    def undo(self, key):
        (card,) = (card for card in self.board()["cards"] if card["key"] == key)
        return self.send("undo", id=card["decisions"][-1]["id"])


@pytest.fixture
def open_page(browser):
    problems = []

    def opened(link):
        page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.goto(link)
        page.wait_for_selector(".event")
        return page

    yield opened
    assert problems == []


def test_a_check_is_not_shown_before_it_has_concluded():
    small_game()
    check("--build", 1, status=0)
    Path("data/wall.png").unlink()
    # Each test's second play waits to be let go.
    wait = f"while [ -e {LATEST}/events.json -a ! -e go ]; do touch again; sleep 0.1; done"
    Path("game.sh").write_text(f"{wait}; exec ./loads")
    with review() as link, ThreadPoolExecutor() as pool:
        before = Caller(link).board()
        checking = pool.submit(check, "--build", 2, status=1)
        while not (Path("again").exists() or checking.done()):
            time.sleep(0.1)
        during = Caller(link).board()
        Path("go").touch()
        checking.result()
        assert during["is_previous"] and during["results"] == before["results"]
        after = Caller(link).board()
        assert after["cards"] and not after["is_previous"]


def test_a_tester_names_files_and_accepts_a_bug_by_keyboard(open_page):
    small_game()
    check("--build", 1, status=0)
    Path("data/wall.png").unlink()
    check("--build", 2, status=1)
    with review() as link:
        page = open_page(link)

        def press(keys, said):
            page.keyboard.type(keys)
            page.locator("#said", has_text=said).wait_for()

        assert page.inner_text("h1") == "1 bug to decide on"
        page.keyboard.press("j")
        page.wait_for_selector(".event:focus .wipe img")
        assert "Came in 2; last good 1" in page.inner_text(".event:focus .where")
        assert "wall.png" in page.inner_text(".event:focus .causes")
        assert "by the inspector baseline" in page.inner_text(".event:focus .line")
        page.keyboard.press("f")
        assert page.input_value(".slider") == "100"
        page.keyboard.press("p")
        page.wait_for_selector("video")
        assert page.evaluate(
            "new Promise(go => document.querySelector('video').ontimeupdate = () => go(1))"
        )

        press(f"n{ODD_TITLE}\n", "Named")
        assert page.inner_text(".title") == ODD_TITLE
        press("tART-7\n", "Known, as ART-7")
        assert page.inner_text("h1") == "Nothing to decide on"
        page.locator(".facts", has_text="ART-7").wait_for(state="attached")
        press("c", "clipboard")
        ticket = page.evaluate("navigator.clipboard.readText()")
        assert "ART-7" in ticket and "glitchwatch check --test=" in ticket and "<img" not in ticket
        assert ODD_TITLE in check("--build", 3, status=0).stdout
        assert [(bug["title"], bug["ticket"]) for bug in history()["bugs"]] == [
            (ODD_TITLE, "ART-7")
        ]

        page.locator("#said", has_text="Another check has finished").wait_for()
        press("ju", "Undone: Known")
        page.locator(".facts", has_text="ART-7").wait_for(state="detached")
        page.keyboard.press("r")
        page.locator(".again", has_text="the bug is still there").wait_for()
        press("i", "Approved in 2 tests")
    check("--build", 4, status=0)
    assert bugs() == {}


def two_bugs():
    """Bug 1 is in two screenshots, of which one has bug 2 as well."""
    draw(f"shots/{ODD_NAME}", seed=5)
    screenshots(1)
    draw(f"shots/{ODD_NAME}", corner, seed=5)
    draw("shots/0.png", corner)
    check("--build", 1, status=1)
    draw("shots/0.png", lambda x, y, pixel: corner(x, y, icon(x, y, pixel)))
    check("--build", 2, status=1)


def approved():
    return {
        one["test"]: one["runs"][0]["file"]
        for path in Path("glitchwatch/baselines").rglob("*.approval.json")
        if (one := json.loads(path.read_text()))["runs"]
    }


def test_accepting_one_change_never_approves_another_and_all_can_be_undone():
    two_bugs()
    before = approved()
    with review() as link:
        page = Caller(link)
        assert [(card["bug"], card["state"]) for card in page.board()["cards"]] == [
            (2, "new"),
            (1, "open"),
        ]
        assert "0.png also shows bug 2" in page.send(key=1, kind="intended")[1]
        assert approved()["0.png"] == before["0.png"] and approved() != before
        check("-o", "then", status=1)
        assert bugs("then") == {1: "intended", 2: "new"}

        assert "Approved in 1 test" in page.send(key=2, kind="intended")[1]
        check("-o", "then", status=0)
        assert bugs("then") == {}
        assert page.undo("1")[0] == 200
        assert approved() == before
        check("-o", "then", status=1)
        assert bugs("then") == {1: "new", 2: "intended"}

        assert page.send(key=1, kind="not_a_bug")[0] == 200
        check("--build", 3, status=0)
        assert approved() == before and [bug["id"] for bug in history()["false_alarms"]] == [1]
        assert page.send(key=1, kind="name", text="stale")[0] == 409

    # It excuses that picture in that test, and no more.
    draw("shots/0.png", lambda x, y, pixel: (0, 255, 0) if x < 30 and y < 30 else pixel)
    check(status=1)


def test_a_screenshot_that_is_new_or_gone_is_decided_on_too():
    screenshots(2)
    Path("shots/1.png").rename("shots/renamed.png")
    check(status=1)
    with review() as link:
        page = Caller(link)
        cards = page.board()["cards"]
        assert [card["intended"] for card in cards] == ["Intended", "Remove its baseline"]
        for card in cards:
            assert page.send(key=card["key"], kind="intended")[0] == 200
        check(status=0)
        for decision in page.board()["earlier"]:
            assert page.send("undo", id=decision["id"])[0] == 200
    check(status=1)
    assert len(json.loads((LATEST / "events.json").read_text())["events"]) == 2


def test_two_people_on_two_servers_lose_nothing():
    two_bugs()
    with review() as one, review() as other, ThreadPoolExecutor(4) as pool:
        ann, bob = Caller(one), Caller(other)
        ann.board(), bob.board()
        sent = [
            pool.submit(ann.send, key=1, kind="known", text="A-1"),
            pool.submit(bob.send, by="Bob", key=1, kind="not_a_bug"),
            pool.submit(ann.send, key=2, kind="name", text="coin"),
            pool.submit(bob.send, by="Bob", key=2, kind="known", text="B-2"),
        ]
        answers = [future.result() for future in sent]
        assert sorted(status for status, _ in answers) == [200, 200, 200, 409]
        assert any("has decided already" in text for _, text in answers)
        assert ann.board()["cards"] == bob.board()["cards"]
        assert ann.send(by=" ", key=1, kind="name", text="x")[0] == 400
        assert ann.send(key=1, kind="name", text="x\n[undone]")[0] == 400
    texts = [path.read_text() for path in Path("glitchwatch/decisions").iterdir()]
    assert len(texts) == 3 and all("\nby = " in text and "\nwhen = 20" in text for text in texts)
    # The decisions are all that another machine needs.
    Path("glitchwatch/history.sqlite").unlink()
    assert "coin" in check(status=0).stdout


def test_the_server_refuses_strangers_and_serves_nothing_outside():
    screenshots(1)
    with review() as link:
        page = Caller(link)
        assert page.link.hostname == "127.0.0.1"
        assert "no results yet" in page.ask("/cards")[1]
        draw("shots/0.png", icon)
        check(status=1)
        page.board()
        body = urlencode({"results": page.results, "by": "Eve", "key": 1, "kind": "not_a_bug"})
        for sent in None, body:
            path = "/decide" if sent else "/"
            assert page.ask(path, sent, Authorization="")[0] == 401
            assert page.ask(path, sent, Authorization="Bearer " + "0" * len(page.token))[0] == 401
            assert page.ask(path, sent, Host="example.invalid")[0] == 403
            assert page.ask(path, sent, Origin="http://127.0.0.1:1")[0] == 403
            assert page.ask(path, sent, Origin="null")[0] == 403
        assert bugs() == {1: "new"} and not list(Path("glitchwatch").glob("decisions/*"))
        for path in "/settings.ini", "/../shots/0.png", "/%2e%2e/shots/0.png":
            assert page.ask(path)[0] == 404
        assert "taken" in glitchwatch("review", "--listen", page.link.netloc, status=2).stderr

        (LATEST / "evidence.jsonl").rename("elsewhere.jsonl")
        (LATEST / "evidence.jsonl").symlink_to(Path("elsewhere.jsonl").resolve())
        assert "outside" in page.ask(f"/card?key=1&results={page.results}")[1]

    check(status=1)
    assert "needs TLS" in glitchwatch("review", "--listen", "0.0.0.0:0", status=2).stderr
    key = "-newkey", "ed25519", "-nodes", "-keyout", "key.pem", "-out", "cert.pem"
    run(
        "openssl", "req", "-x509", *key, "-subj", "/CN=qa", "-addext", "subjectAltName=IP:127.0.0.1"
    )
    with review("--tls-cert", "cert.pem", "--tls-key", "key.pem") as link:
        page = Caller(link, context=ssl.create_default_context(cafile="cert.pem"))
        assert link.startswith("https://") and len(page.board()["cards"]) == 1
