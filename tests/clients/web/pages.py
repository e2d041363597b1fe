"""A person at the browser table, as the tests drive them."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from estoc_web import assets

ROOT = Path(__file__).parents[3]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE_MS = 60_000
# Each context would otherwise render an address bar's popups, which cost more than the page under test.
UNUSED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,Translate,OptimizationHints,MediaRouter"
)
FLAGS = ["--disable-gpu", f"--disable-features={UNUSED}"]
MARKUP = "<img src=x onerror=alert(1)>"
FOREIGN_WORDS = {"fr": "the|is|of|to|and|with|your|for", "en": "le|la|les|des|est|à|et|avec|pour|vous"}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
# What plays the default: for everyone at once, an answer, one combatant's action.
DEFAULT_MOVE = ".calling :is(.primary.large, .prompt.mine .primary, button.usual.primary)"
HOLD_FRAMES = """(text) => {
  const [send, held] = [WebSocket.prototype.send, []];
  WebSocket.prototype.send = function (frame) {
    if (frame.includes(text)) held.push([this, frame]);
    else send.call(this, frame);
  };
  return () => {
    WebSocket.prototype.send = send;
    for (const [socket, frame] of held) if (socket.readyState === WebSocket.OPEN) socket.send(frame);
  };
}"""
SENDS_AT_SECOND_CLICK = """(button) => {
  button.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 }));
  return Object.keys(localStorage).some((key) => key.endsWith(".outbox"));
}"""


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        yield browser
        browser.close()


class Person:
    """A browser context of their own, which remembers all that it was sent and all that went wrong."""

    def __init__(self, browser, link, **device):
        self.context = browser.new_context(**{"locale": "en-GB", "reduced_motion": "reduce"} | device)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = page = self.context.new_page()
        self.frames, self.requests, self.faults = [], [], []
        page.on("websocket", self._listen)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._read)
        page.on("dialog", self._answer)
        self.moves, self.dialog = page.locator(".moves"), page.locator("dialog")
        self.story = page.locator(".story")
        page.goto(link)

    def _listen(self, socket):
        self.requests.append(socket.url)
        socket.on("framereceived", lambda frame: self.frames.append(frame))

    def _read(self, message):
        # A breach of the Content-Security-Policy is such an error.
        if message.type == "error" and not message.text.startswith("WebSocket connection"):
            self.faults.append(message.text)

    def _answer(self, dialog):
        if dialog.type != "confirm":
            self.faults.append(f"{dialog.type}: {dialog.message}")
        dialog.accept()

    @property
    def seq(self):
        return int(self.moves.get_attribute("data-seq"))

    @property
    def session(self):
        return re.search(r"session=([\w-]+)", self.page.url)[1]

    def files_loaded(self):
        paths = {urlsplit(url).path[1:] or "index.html" for url in self.requests if url.startswith("http")}
        return {path: assets()[path].body for path in paths}

    def reach(self, seq):
        """Wait for the page to show that commit. Returns whether this person is then awaited."""
        return "calling" in self.page.get_attribute(f'.moves[data-seq="{seq}"][aria-busy="false"]', "class")

    @contextmanager
    def holding(self, text):
        """A slow network: the frames that hold that text reach the server only once the block is left."""
        release = self.page.evaluate_handle(HOLD_FRAMES, text)
        yield
        release.evaluate("release => release()")

    def click(self, name, role="button"):
        within = self.dialog if self.dialog.count() else self.page
        within.get_by_role(role, name=name, exact=True).first.click()

    def click_again(self, button):
        """The second half of a double click, after the first has had its answer. It must send nothing."""
        assert not button.evaluate(SENDS_AT_SECOND_CLICK)

    def card(self, name):
        return self.page.locator(".card").filter(
            has=self.page.locator(f"h3:text-is({name!r}), h3 :text-is({name!r})")
        )

    def fill(self, fields):
        """By label: text for an input or a menu, True for a box or a chip."""
        for label, value in fields.items():
            if value is True:
                self.dialog.get_by_label(re.compile(rf"^\s*{re.escape(label)}")).first.check()
                continue
            field = self.dialog.locator(f"label:has(> span:text-is({label!r})) > :is(input, select)").first
            if field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(label=value)
            else:
                field.fill(str(value))

    def submit(self, fields=None):
        self.fill(fields or {})
        self.dialog.locator("form > .primary, .pinned > .primary").click()
        expect(self.dialog).to_have_count(0)

    def find(self, tool):
        """Open a tool from the search box: the combatant's if one is open, or else the table's."""
        if not self.dialog.count():
            self.moves.wait_for()
            self.page.keyboard.press("Control+k")
        self.dialog.get_by_role("combobox").fill(tool)
        expect(self.dialog.get_by_role("option", selected=True)).to_have_text(tool)
        self.page.keyboard.press("Enter")
        self.page.locator("dialog:not(:has(.search))").wait_for()

    def use(self, tool, fields=None):
        self.find(tool)
        self.submit(fields)

    def open_card(self, name):
        self.card(name).get_by_role("button", name=name, exact=True).click()
        self.dialog.wait_for()

    def hurt(self, name, wounds):
        self.card(name).get_by_role("textbox").fill(str(wounds))
        self.page.keyboard.press("Enter")

    def use_on(self, name, tool, fields=None):
        self.open_card(name)
        self.use(tool, fields)

    def open_table(self, game, *, bots=False, map=False, witnessed=False):
        """From the lobby, with the game's first sample."""
        self.page.get_by_label(re.compile(game, re.IGNORECASE)).first.check()
        self.page.get_by_label("Bots play the foes").set_checked(bots)
        self.page.get_by_label("Play on a map").set_checked(map)
        if not witnessed:  # Witnesses add commits, which most stories count.
            self.page.get_by_text("Table options").click()
            self.page.get_by_label("Dice witnessed").uncheck()
        self.click("Open the table")
        self.moves.wait_for()

    def start_fight(self):
        self.click("Start the fight")
        expect(self.page.locator(".roster h2")).to_have_text("Round 1")

    def invite(self, name, hero):
        """The link of a new player, who plays the hero at that place in the roster."""
        self.click("Invite")
        self.dialog.wait_for()
        self.fill({"Name": name})
        self.dialog.get_by_role("checkbox").nth(hero).check()
        self.click("Make the link")
        return self.take_link()

    def take_link(self):
        link = self.dialog.get_by_label("Link", exact=True).input_value()
        expect(self.dialog.get_by_role("img", name="QR code")).to_be_visible()
        self.page.keyboard.press("Escape")
        expect(self.dialog).to_have_count(0)
        return link

    def shows_commit(self, seq):
        self.page.locator(f'[data-shown-seq="{seq}"]').wait_for()

    def check_language(self):
        """No key, no JSON and no small word of the other language is in the page's main part."""
        text, lang = self.page.locator("main").text_content(), self.page.get_attribute("html", "lang")
        # The title is the GM's own, in any language.
        text = text.replace(self.page.locator("h1").inner_text(), "")
        assert re.findall(rf"\w+_\w+|[{{}}]|undefined|\b(?:{FOREIGN_WORDS[lang]})\b", text) == []

    def check_accessibility(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        found = self.page.evaluate("axe.run({ resultTypes: ['violations'] }).then((run) => run.violations)")
        serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
        faults = [
            (rule["id"], node["html"], node["failureSummary"]) for rule in serious for node in rule["nodes"]
        ]
        assert not faults, faults
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]


def play_until(people, done):
    """Whoever is awaited clicks on their default move. Returns those who did."""
    played, start = set(), max(person.seq for person in people)
    for seq in range(start, start + 1000):
        awaited = [person for person in people if person.reach(seq)]
        if done():
            return played
        awaited[0].page.locator(DEFAULT_MOVE).first.click()
        played.add(awaited[0])
    raise AssertionError("the fight goes on for ever")
