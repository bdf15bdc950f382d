"""The built site in headless Chromium, used as a person would use it."""

import functools
import http.server
import json
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, Playwright
from playwright.sync_api import Error as BrowserError

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "target/web"
# Most published sites are in a folder of their server.
FOLDER = "/studio/"
# Drawing in software is most of the work, so the screen has few pixels for its points.
SCALE = 0.5
FLAGS = [
    # A canvas is sized by the true scale, and not by the one that a context pretends to have.
    f"--force-device-scale-factor={SCALE}",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
]
# Without these, Chromium offers no WebGPU on a machine that has no GPU.
WEBGPU_FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
    "--use-webgpu-adapter=swiftshader",
]
PATIENCE_S = float(os.environ.get("PATIENCE_S", "180"))

Json = dict[str, Any]


class Files(http.server.SimpleHTTPRequestHandler):
    """A file server that sends no special header."""

    def translate_path(self, path: str) -> str:
        return super().translate_path(path.removeprefix(FOLDER)) if path.startswith(FOLDER) else ""

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def served() -> Iterator[str]:
    """The site's address, for as long as it is served."""
    handler = functools.partial(Files, directory=str(SITE))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{FOLDER}"
        finally:
            server.shutdown()


def chromium(playwright: Playwright, *flags: str) -> Browser:
    program = shutil.which("chromium") or shutil.which("google-chrome")
    return playwright.chromium.launch(executable_path=program, args=[*FLAGS, *flags])


class Studio:
    """One tab. Its controls are found by the names that a screen reader is given."""

    def __init__(self, page: Page, is_touched: bool = False) -> None:
        self.page = page
        self.is_touched = is_touched
        self.errors: list[str] = []
        page.set_default_timeout(1000 * PATIENCE_S)
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def visit(self, address: str) -> "Studio":
        self.page.goto(address)
        return self.solved()

    def reload(self) -> "Studio":
        self.page.reload()
        return self.solved()

    def solved(self) -> "Studio":
        self.page.wait_for_selector("body[data-status=solved]", state="attached")
        return self

    def call(self, name: str, *arguments: Any) -> Any:
        """Calls one of the functions that the module exports."""
        script = "async ([name, given]) => (await import('./eigentone.js'))[name](...given)"
        return self.page.evaluate(script, [name, list(arguments)])

    def report(self, name: str, *arguments: Any) -> Any:
        """Calls a function that answers from a worker."""
        script = """async ([name, given]) => {
            const module = await import('./eigentone.js');
            const report = new Promise((take) => addEventListener('report', take, { once: true }));
            module[name](...given);
            return (await report).detail;
        }"""
        return self.page.evaluate(script, [name, list(arguments)])

    def state(self) -> Any:
        return json.loads(self.call("describe"))

    def document(self) -> Any:
        return json.loads(self.state()["document"])

    def labels(self) -> list[str]:
        return [control["label"] for control in self.state()["controls"]]

    def frames(self, count: int = 2) -> None:
        for _ in range(count):
            self.call("repaint")
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def until(self, look: Callable[[], Any]) -> Any:
        """The first thing that `look` gives which counts as true."""
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            try:
                if found := look():
                    return found
            except BrowserError as error:
                if "context was destroyed" not in str(error):
                    raise
            self.page.wait_for_timeout(100)
        raise TimeoutError(f"it never happened; the studio shows {self.labels()}")

    def sees(self, text: str) -> str:
        """The first label that holds some text, once there is one."""
        return str(self.until(lambda: next((one for one in self.labels() if text in one), None)))

    def area(self, label: str) -> list[float]:
        """Where a control is, once it has stopped moving. Of several, it is the rightmost."""

        def find() -> list[float] | None:
            areas = [one["area"] for one in self.state()["controls"] if one["label"] == label]
            return max(areas, default=None)

        def settled() -> list[float] | None:
            before = find()
            self.frames()
            return before if before == find() else None

        return list(self.until(settled))

    def click(self, label: str) -> None:
        left, top, right, bottom = self.area(label)
        self.click_at((left + right) / 2, (top + bottom) / 2)

    def click_at(self, x: float, y: float) -> None:
        if self.is_touched:
            self.page.touchscreen.tap(x, y)
        else:
            self.page.mouse.move(x, y)
            self.frames(1)
            self.page.mouse.click(x, y)
        self.frames()

    def fill(self, label: str, text: str) -> None:
        self.click(label)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)
        self.frames()

    def plug_in_keys(self) -> None:
        """Gives later visits a MIDI port named Keys, which a script plays through `window.keys`."""
        self.page.add_init_script("""
            window.keys = { name: 'Keys', state: 'connected' };
            navigator.requestMIDIAccess = async () => ({ inputs: new Map([['1', keys]]) });""")

    def drop(self, name: str, contents: bytes) -> None:
        script = """([name, bytes]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            const drop = new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true });
            document.querySelector('canvas').dispatchEvent(drop);
        }"""
        self.page.evaluate(script, [name, list(contents)])
