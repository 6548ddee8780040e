"""A studio in its own process, and a real browser to use it with."""

import base64
import io
import re
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from inkgraph.model.file import read_model
from inkgraph.model.recogniser import Recogniser
from inkgraph.model.store import ModelStore
from inkgraph.tasks.teach.sample import ALPHABET, handwrite

FLAGS = ["--disable-gpu", "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
MARKUP = '<img src=x onerror="alert(1)">'

# Playwright cannot drop a folder, so this builds the entries that a browser would give.
DROP = """(target, files) => {
    const entry = (path) => {
        const inside = Object.keys(files).filter((name) => name.startsWith(`${path}/`));
        const names = new Set(inside.map((name) => name.slice(path.length + 1).split("/")[0]));
        const unread = [...names].map((name) => entry(`${path}/${name}`));
        const bytes = Uint8Array.from(atob(files[path] ?? ""), (letter) => letter.charCodeAt());
        const file = new File([bytes], path.split("/").pop());
        return {
            kind: "file", fullPath: `/${path}`, isFile: !names.size, isDirectory: names.size > 0,
            webkitGetAsEntry() { return this; },
            getAsFile: () => file,
            file: (done) => done(file),
            createReader: () => ({ readEntries: (done) => done(unread.splice(0)) }),
        };
    };
    const items = [...new Set(Object.keys(files).map((path) => path.split("/")[0]))].map(entry);
    const event = new Event("drop", { bubbles: true, cancelable: true });
    event.dataTransfer = { types: ["Files"], items, getData: () => "" };
    target.dispatchEvent(event);
}"""


class Studio:
    """`inkgraph studio` on a free loopback port, which it keeps if it is started again."""

    def __init__(self, model):
        self.model, self.port = model, 0

    def __enter__(self):
        command = [sys.executable, "-m", "inkgraph", "studio", self.model, "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        found = (re.search(r"http://127\.0\.0\.1:(\d+)/", line) for line in self.process.stdout)
        self.url, self.port = next(filter(None, found)).group(0, 1)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    @contextmanager
    def stopped(self):
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()


@contextmanager
def chromium(path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


def draw(page, strokes):
    """Draw strokes that lie between -1 and 1 on the visible pad, with the mouse."""
    box = page.locator(".pad").bounding_box()
    centre = np.array([box["x"], box["y"]]) + box["width"] / 2
    for stroke in strokes:
        first, *rest = (centre + 0.36 * box["width"] * np.array(stroke)).tolist()
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point)
        page.mouse.up()


def write(page, label, seed=7):
    strokes = handwrite(ALPHABET[label], np.random.default_rng(seed))
    draw(page, [[*stroke[:: 1 + len(stroke) // 12], stroke[-1]] for stroke in strokes])


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def visit(page, name):
    page.get_by_role("link", name=name).click()
    expect(page.locator("nav [aria-current]")).to_have_text(name)


def said(page, text):
    expect(page.locator("#notice")).to_have_text(text)


def taught(server):
    return [example.label for example in read_model(server.model).examples]


def load_sample(page):
    press(page, "Start with a sample model")
    said(page, "Added the sample")


def post(client, url, **body):
    response = client.post(f"/api/{url}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def encoded(*pages, form="PNG"):
    first, *others = map(Image.fromarray, pages)
    first.save(buffer := io.BytesIO(), form, save_all=True, append_images=others)
    return base64.b64encode(buffer.getvalue()).decode()


def written(label, seed=9):
    return [line.tolist() for line in handwrite(ALPHABET[label], np.random.default_rng(seed))]


def drop(target, files):
    """Drop files, given as {path: base64}, on a locator. A path with a slash is in a folder."""
    target.evaluate(DROP, files)


def hold(server, examples):
    """Make these the examples of the server's model, as another program would."""
    ModelStore(server.model).update(lambda _: Recogniser().with_examples(examples))


@contextmanager
def held(page, path):
    """Keep the page's requests for /api/PATH waiting until the block ends."""
    waiting = []
    page.route(f"**/api/{path}", lambda route: waiting.append(route))
    yield waiting
    page.unroute(f"**/api/{path}")  # which lets them go


def touch(page, target, *points):
    """Move a finger through points, given as shares of the target's width and height."""
    box, session = target.bounding_box(), page.context.new_cdp_session(page)
    spots = [
        [{"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}] for x, y in points
    ]
    kinds = ["touchStart", *["touchMove"] * (len(points) - 1), "touchEnd"]
    for kind, spot in zip(kinds, [*spots, []], strict=True):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": spot})


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
