"""The dashboard under a path prefix, behind nginx on loopback."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from pokermodel.dashboard.pages.registry import PAGES
from tests.dashboard.browser.conftest import strict_page
from tests.dashboard.browser.driving import SERVE, serving

PREFIX = "/user/zo%C3%AB@uni/proxy/8765"
CONFIG = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  proxy_http_version 1.1;
  proxy_set_header Upgrade $http_upgrade;
  proxy_set_header Connection $http_connection;
  server {{
    listen 127.0.0.1:{port};
    location / {{ return 404; }}
    location /user/zoë@uni/proxy/8765/ {{ proxy_pass {target}; }}
    location = /user/zoë@uni/proxy/8765 {{ proxy_pass {target}; }}
  }}
}}
"""


@contextmanager
def nginx(folder, target):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(CONFIG.format(port=port, target=target), encoding="utf-8")
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            while not is_listening(port):
                assert proxy.poll() is None, "nginx did not start"
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            proxy.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def prefixed_server():
    if not shutil.which("nginx"):
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)("No nginx found.")
    with serving([*SERVE, "--root-path", f"{PREFIX}/"]) as server:
        yield server


def test_the_dashboard_stays_under_its_prefix(browser, prefixed_server, tmp_path):
    """One test for both kinds of proxy, so that they share a server. Any request outside the prefix fails."""
    for target in (
        f"{prefixed_server.url}/",
        prefixed_server.url,
    ):  # With the slash, nginx strips the prefix.
        with (
            nginx(tmp_path, target) as proxy,
            strict_page(browser, prefixed_server._replace(url=proxy)) as page,
        ):
            play_and_share(page, proxy + PREFIX)
            if target.endswith("/"):
                visit_every_page(page, proxy + PREFIX)
            follow_a_lesson(page, proxy + PREFIX)
            join_a_room(page, proxy + PREFIX)


def play_and_share(page, root):
    page.goto(f"{root}?seed=5&rounds=3&play=1")
    expect(page.locator(".counter strong")).to_have_text("Round 3")
    expect(page).to_have_url(re.compile(rf"^{root}/\?format=.*seed=5"))
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.get_by_role("textbox", name="Link", exact=True)).to_have_text(page.url)
    page.keyboard.press("Escape")


def visit_every_page(page, root):
    for each in PAGES[1:]:
        page.get_by_role("navigation").get_by_role("link", name=each.title, exact=True).click()
        expect(page.locator("nav [aria-current]")).to_have_text(each.title)
        expect(page).to_have_url(re.compile(rf"^{root}/{each.path}(\?|$)"))
        links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
        assert [link for link in links if "127.0.0.1" in link and not link.startswith(f"{root}/")] == []


def follow_a_lesson(page, root):
    page.goto(f"{root}/lessons/")
    expect(page).to_have_url(f"{root}/lessons")
    page.locator(".lesson-card").first.click()
    expect(page).to_have_url(re.compile(rf"^{root}/.*lesson="))
    expect(page.locator(".lesson-card")).to_have_count(0)
    page.go_back()
    expect(page.get_by_role("heading", name="Lessons")).to_be_visible()


def join_a_room(page, root):
    page.goto(f"{root}/room")
    page.get_by_role("button", name="Open a room").click()
    expect(page.locator(".room-invitation h2")).to_have_text(f"{root.removeprefix('http://')}/join")
    page.goto(f"{root}/join/?code={page.locator('.room-code').inner_text()}")
    page.get_by_label("Your nickname").fill("Ann")
    page.get_by_role("button", name="Join").click()
    expect(page.locator("#who")).to_have_text("Ann")
    page.reload()
    expect(page.locator("#who")).to_have_text("Ann")
