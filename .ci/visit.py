"""Start an installed dashboard, play a run and open every page: `visit.py BROWSER PROGRAM...`.

BROWSER is chromium, firefox or webkit. The last two need Selenium, and also join a room on the phone's page.
Each leaves a screenshot of every page.
"""

import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from pokermodel.dashboard.pages.registry import PAGES
from tests.dashboard.browser.driving import PHONE, SCREEN, chromium, watch
from tests.dashboard.browser.phones import Client
from tests.rooms.entries import entry

PATIENCE = 600  # Seconds. The first run compiles the engine, and Wine is slow.
FIND = "document.evaluate({!r}, document, null, XPathResult.BOOLEAN_TYPE).booleanValue"
LISTEN = """
    window.problems = [];
    addEventListener("error", (event) => problems.push(event.message));
    addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));
    console.error = (...parts) => problems.push(parts.join(" "));"""


@contextmanager
def dashboard(program: list[str]) -> Iterator[str]:
    """Serve on a free port, and yield the address. A traceback in the server's output is a failure."""
    command = [*program, "serve", "--port", "0", "--no-open"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    server = psutil.Popen(command, **pipes, text=True, errors="replace")
    log: list[str] = []
    try:
        for line in server.stdout:
            log.append(line)
            if address := re.search(r"http://127\.0\.0\.1:\d+", line):
                break
        else:
            sys.exit("The dashboard did not start.")
        threading.Thread(target=log.extend, args=[server.stdout], daemon=True).start()
        yield address[0]
    finally:
        print(*log, sep="", end="")
        with suppress(psutil.NoSuchProcess):
            server.kill()
    if any("Traceback" in line for line in log):
        sys.exit("The server logged an error.")


def tour(
    click: Callable[[str], object], wait: Callable[[str], object], seen: Callable[[str], object]
) -> None:
    """The same steps for every browser. `click` and `wait` take an XPath, and `seen` a page's name."""
    wait("//*[contains(@class, 'counter')]/small[contains(., 'alive')]")
    click("//button[normalize-space() = 'Play']")
    wait("//*[contains(@class, 'counter')]/strong[normalize-space() = 'Round 20']")
    for page in PAGES:
        click(f"//nav//a[normalize-space() = '{page.title}']")
        wait(f"//nav//a[@aria-current][normalize-space() = '{page.title}']")
        wait("//main[.//h1][not(.//progress)]")
        wait("/html[not(.//*[@role = 'alert'][normalize-space()])]")
        seen(page.title.lower())


def phone_tour(
    teacher: Client,
    code: str,
    click: Callable[[str], object],
    wait: Callable[[str], object],
    seen: Callable[[str], object],
) -> None:
    """A student who has typed a nickname paints a hand, tries it, hands it in and reads the result."""
    click("//button[. = 'Join']")
    wait("//main[not(@hidden)]")
    click("//*[@aria-label = '72o: fold']")
    wait("//*[@aria-label = '72o: raise']")
    click("//button[@id = 'try']")
    wait("//*[@id = 'trial'][contains(., 'big blinds a hand')]")
    click("//button[@id = 'hand-in']")
    wait("//button[contains(., 'Handed in')]")
    seen("phone-strategy")
    Client(teacher.url).join(code, "Ann", entry(169))
    teacher.ask(f"/{code}/play", {})
    wait("//*[@id = 'results'][not(@hidden)]//*[@aria-label = 'A costly hand']")
    seen("phone-results")


def play_in_chromium(url: str) -> None:
    with chromium(["chromium-headless-shell"]) as browser, browser.new_context(viewport=SCREEN) as context:
        context.set_default_timeout(1000 * PATIENCE)
        problems, page = watch(context, url), context.new_page()
        page.goto(f"{url}/?rounds=20")
        tour(
            click=lambda path: page.click(f"xpath={path}"),
            wait=lambda path: page.wait_for_function(FIND.format(path)),
            seen=lambda name: page.screenshot(path=f"chromium-{name}.png"),
        )
    if problems:
        sys.exit(f"Chromium reports {problems}")


def play_in_selenium(name: str, url: str) -> None:
    from selenium import webdriver
    from selenium.webdriver.support.wait import WebDriverWait

    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr")
        browser = webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))
    else:
        browser = webdriver.WebKitGTK(service=webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))
    patiently = WebDriverWait(browser, PATIENCE)
    steps = {
        "click": lambda path: browser.find_element("xpath", path).click(),
        "wait": lambda path: patiently.until(lambda _: browser.execute_script(f"return {FIND.format(path)}")),
        "seen": lambda page: browser.save_screenshot(f"{name}-{page}.png"),
    }

    @contextmanager
    def opened(address: str, size: dict[str, int]) -> Iterator[None]:
        browser.set_window_size(size["width"], size["height"] + 100)
        browser.get(url + address)
        browser.execute_script(LISTEN)
        yield
        if problems := browser.execute_script("return problems"):
            sys.exit(f"{name} reports {problems}")

    with browser:
        with opened("/?rounds=20", SCREEN):
            tour(**steps)
        (teacher := Client(url)).ask("")
        code = teacher.ask("", {})["code"]
        with opened(f"/join?code={code}", PHONE):
            steps["wait"]("//form[not(@hidden)]")
            browser.find_element("name", "nickname").send_keys("Zoe")
            phone_tour(teacher, code, **steps)
        print(name, browser.capabilities["browserVersion"])


def main(browser: str, *program: str) -> None:
    with dashboard(list(program)) as url:
        play_in_chromium(url) if browser == "chromium" else play_in_selenium(browser, url)
    print(f"The dashboard plays in {browser}, and its {len(PAGES)} pages open.")


if __name__ == "__main__":
    main(*sys.argv[1:])
