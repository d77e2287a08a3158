#!/usr/bin/python3
"""Uses a report in Chromium, as a moderator would.

usage: report_browser.py PAGE <STEPS
Each line of STEPS is a method of Reviewer and its argument. Downloads land beside the page.
Fails if the browser logs anything, such as a script's error or a breach of the page's policy.
"""

import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.ui import Select, WebDriverWait


def open_browser(downloads: Path) -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.add_argument("--headless")
    options.add_argument("--no-sandbox")  # which cannot start as root
    options.add_argument("--disable-dev-shm-usage")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    options.add_argument("--window-size=1280,900")
    browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
    allowed = {"behavior": "allow", "downloadPath": str(downloads)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", allowed)
    return browser


class Reviewer:
    def __init__(self, page: Path) -> None:
        self.folder = page.parent
        self.browser = open_browser(self.folder)
        self.seconds = 0.0

    def find(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector: str) -> None:
        element = self.find(selector)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def press(self, keys: str) -> None:
        ActionChains(self.browser).send_keys(keys).perform()

    def search(self, words: str) -> None:
        self.press(f"/{words}\n")

    def choose(self, choice: str) -> None:
        name, text = choice.split(" ", 1)
        Select(self.find(f"select[name={name}]")).select_by_visible_text(text)

    def resize(self, width: str) -> None:
        metrics = {"width": int(width), "height": 640, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        overflow = "return document.documentElement.scrollWidth > innerWidth"
        assert not self.browser.execute_script(overflow), "the page is wider than the screen"

    def reload(self) -> None:
        self.browser.refresh()

    def accept(self) -> None:
        self.browser.switch_to.alert.accept()

    def save(self, name: str) -> None:
        def is_whole(_: object) -> bool:
            # Chromium may reserve the name with an empty file before it has finished.
            return (self.folder / name).exists() and not any(self.folder.glob("*.crdownload"))

        assert self.find("#save").is_enabled(), "the page has no marks to save"
        self.find("#save").send_keys(" ")
        WebDriverWait(self.browser, 20, 0.05).until(is_whole)

    def time(self, name: str) -> None:
        """Prints the CPU time of the page's main thread since the last call, drawing included."""
        self.browser.execute_cdp_cmd("Performance.enable", {})
        self.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        metrics = self.browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        before = self.seconds
        self.seconds = next(each["value"] for each in metrics if each["name"] == "ThreadTime")
        print(f"{name}: {1000 * (self.seconds - before):.0f} ms")

    def show(self, selector: str) -> None:
        """Prints on one line what can be seen of each element."""
        found = self.browser.find_elements(By.CSS_SELECTOR, selector)
        print(" | ".join(element.text for element in found if element.is_displayed()))


def main() -> None:
    page = Path(sys.argv[1]).resolve()
    reviewer = Reviewer(page)
    with reviewer.browser as browser:
        browser.get(page.as_uri())
        for line in sys.stdin:
            step, *argument = line.strip().split(" ", 1)
            getattr(reviewer, step)(*argument)
        log = browser.get_log("browser")
        assert not log, log


if __name__ == "__main__":
    main()
