#!/usr/bin/env python3
"""Times the review page in Chromium, on a project in which every screenshot has a bug of its own.

.envs/dev/bin/python3 tools/measure/review_page.py FOLDER [--bugs 2000]
"""

import argparse
import os
import random
import shutil
import subprocess
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/glitchwatch"


def draw(count: int, widen: bool) -> None:
    """A screenshot of another size is its own test's bug, however alike two of them look."""
    Path("shots").mkdir(exist_ok=True)
    width = 68 if widen else 64
    for number in range(count):
        colours = random.Random(number).randbytes(3 * 6)
        rows = (colours[3 * (y // 8) :][:3] * width for y in range(48))
        Path(f"shots/{number}.ppm").write_bytes(b"P6 %d 48 255\n" % width + b"".join(rows))


def processor_seconds(browser: Browser, server: int) -> float:
    """Of the server and of all the browser's processes, which a busy machine hardly changes."""
    parts = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    ticks = Path(f"/proc/{server}/stat").read_text().split()[13:15]
    own = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return own + sum(float(part["cpuTime"]) for part in parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--bugs", type=int, default=2000)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(options.folder)
    if not Path("glitchwatch/results").exists():
        draw(options.bugs, widen=False)
        subprocess.run([PROGRAM, "init", "shots"], check=True)
        draw(options.bugs, widen=True)
        subprocess.run([PROGRAM, "check"], check=False, stdout=subprocess.DEVNULL)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        start = time.monotonic()
        with subprocess.Popen([PROGRAM, "review"], stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout is not None
            try:
                link = server.stdout.readline().split()[-1]
                print(f"The link is printed after {time.monotonic() - start:.2f} s.")
                for _ in range(3):
                    page = browser.new_page()
                    page.wait_for_timeout(1500)  # Until the browser has finished opening it.
                    start, spent = time.monotonic(), processor_seconds(browser, server.pid)
                    page.goto(link)
                    page.wait_for_selector(".event img")
                    took = time.monotonic() - start
                    print(f"{page.inner_text('h1')}: first picture after {took:.2f} s,", end=" ")
                    spent = processor_seconds(browser, server.pid) - spent
                    print(f"and {spent:.2f} s of processor time.", end=" ")
                    start = time.monotonic()
                    page.keyboard.type("jx")
                    page.locator("#said", has_text="Not a bug").wait_for()
                    print(f"A decision takes {time.monotonic() - start:.2f} s.")
                    page.close()
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
