"""WebKitGTK, driven over classic WebDriver: `make test-webkit` makes Firefox's short visits in it."""

import json
import subprocess
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

from tests.clients.web.firefox import FIND, wait_for
from tests.support.ports import free_port

# This protocol reports no console, so only the errors that come after the page has loaded are known.
LISTEN = """window.faults = [];
    for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
        addEventListener(kind, (event) => faults.push(`${kind} ${event.message ?? event.reason ?? ""}`));"""


@contextmanager
def webkit():
    port = free_port()
    with subprocess.Popen(["WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]) as driver:
        try:
            browser = Browser(port)
            wait_for(browser.is_ready, "WebKitWebDriver")
            yield browser
        finally:
            driver.terminate()


class Browser:
    def __init__(self, port):
        self._port = port
        self.faults = []

    def call(self, method, path, **body):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=60)
        try:
            connection.request(method, path, json.dumps(body) if method == "POST" else None)
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, value
        return value

    def is_ready(self):
        with suppress(ConnectionError):
            return self.call("GET", "/status")["ready"]

    @contextmanager
    def tab(self, link, width=1280, height=800, locale="en-GB"):
        """A browser of its own, open on a link. The language is picked on the page, as a person would."""
        path = "/session/" + self.call("POST", "/session", capabilities={})["sessionId"]
        try:
            self.call("POST", f"{path}/window/rect", width=width, height=height)
            self.call("POST", f"{path}/url", url=link)
            tab = Tab(self, path)
            tab.run(LISTEN)
            tab.sees("main:not(.alone)")
            if tab.evaluate("document.documentElement.lang") != locale[:2]:
                tab.click("header button", locale[:2].upper())
            yield tab
            self.faults += tab.evaluate("window.faults")
        finally:
            self.call("DELETE", path)


class Tab:
    def __init__(self, browser, path):
        self._browser, self._path = browser, path

    def run(self, script, *arguments):
        return self._browser.call("POST", f"{self._path}/execute/sync", script=script, args=arguments)

    def evaluate(self, expression):
        return self.run(f"return {expression}")

    def sees(self, selector, text=""):
        return wait_for(
            lambda: self.run(f"return ({FIND})(...arguments)", selector, text), f"{selector} {text}"
        )

    def click(self, selector, text=""):
        [element] = self.sees(selector, text).values()
        self._browser.call("POST", f"{self._path}/element/{element}/click")
