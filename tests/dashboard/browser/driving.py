"""A server on a free loopback port, and a browser to visit it. Benchmarks and screenshots use these too."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[3]
SERVE = ("-m", "pokermodel", "serve", "--port", "0", "--no-open")
SCREEN = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}


class Server(NamedTuple):
    url: str
    pid: int
    log: Path


@contextmanager
def serving(arguments=SERVE, rooms=None):
    """Run Python with these arguments, and wait until the address that it prints answers.

    Its live rooms last only as long as it does, unless `rooms` names a folder for them.
    """
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "server.log")).open("w") as output:
        settings = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1"}
        settings["POKERMODEL_ROOMS"] = str(rooms or Path(folder, "rooms"))
        process = subprocess.Popen(
            [sys.executable, *arguments], stdout=output, stderr=output, cwd=ROOT, env=settings
        )
        try:
            yield Server(_wait_for_address(process, log), process.pid, log)
        finally:
            process.kill()
            process.wait()


def _wait_for_address(process, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 600
    while process.poll() is None and time.monotonic() < deadline:
        if address := re.search(r"http://127\.0\.0\.1:\d+", log.read_text()):
            try:
                direct.open(f"{address[0]}/readyz", timeout=120).close()
                return address[0]
            except OSError:
                pass
        time.sleep(0.1)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


class NoChromiumError(RuntimeError):
    pass


@contextmanager
def chromium(preferred=(), flags=()):
    """The browser named by $POKERMODEL_CHROMIUM, or one on the PATH, or Playwright's own."""
    with sync_playwright() as playwright:
        names = [
            *preferred,
            "chromium",
            "chromium-browser",
            "google-chrome",
            playwright.chromium.executable_path,
        ]
        setting = os.environ.get("POKERMODEL_CHROMIUM")
        path = next(filter(None, map(shutil.which, [setting] if setting else names)), None)
        if path is None:
            raise NoChromiumError(
                "No Chromium found. Put one on the PATH, or name it in POKERMODEL_CHROMIUM."
            )
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", *flags])
        try:
            yield browser
        finally:
            browser.close()


def watch(context, url):
    """A list that gathers the context's script errors, and its failed and outside requests."""
    problems = []

    def requested(request):
        if not request.url.startswith((f"{url}/", "data:", "blob:")):
            problems.append(f"outside request: {request.url}")

    def failed(request):
        if request.failure != "net::ERR_ABORTED":  # What leaving a page does to its requests.
            problems.append(f"failed request: {request.url}")

    context.on("request", requested)
    context.on("requestfailed", failed)
    context.on(
        "response", lambda reply: reply.status >= 400 and problems.append(f"{reply.status}: {reply.url}")
    )
    context.on("console", lambda line: line.type == "error" and problems.append(f"console: {line.text}"))
    context.on("weberror", lambda error: problems.append(f"script: {error.error}"))
    return problems
