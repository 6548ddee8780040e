"""How quickly the studio answers and learns, timed inside real Chromium, with 50 classes.

    python benchmarks/studio.py

It needs the `dev` extra, and Chromium on PATH.
"""

import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
from scipy.interpolate import CubicSpline

from inkgraph.model.file import write_model
from inkgraph.model.recogniser import Recogniser, to_examples
from inkgraph.tasks.teach.sample import handwrite

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from studio_rig import Studio, chromium, draw

CLASSES, SHOTS, ANSWERS, LESSONS, CLIENTS = 50, 5, 100, 30, 8
PAUSE_MS = 200  # the stopwatch has the browser to itself

# The clock stops when the browser has rendered the frame with the last change to the results.
STOPWATCH = """() => {
    addEventListener("pointerup", (event) => (window.lifted = event.timeStamp));
    const rendered = new MessageChannel();
    const parts = { ended: ".verdict, .classes", explained: ".decided" };
    rendered.port1.onmessage = ({ data }) => (window[data] = performance.now());
    new MutationObserver((changes) => {
        for (const [moment, selector] of Object.entries(parts)) {
            if (!changes.some(({ target }) => target.matches(selector))) continue;
            requestAnimationFrame(() => rendered.port2.postMessage(moment));
        }
    }).observe(document.body, { childList: true, subtree: true });
}"""


def invent_symbol(rng):
    """One to three smooth random strokes, of 30 points in all."""
    count = rng.integers(1, 4)
    curves = (CubicSpline(range(4), rng.uniform(-0.9, 0.9, (4, 2))) for _ in range(count))
    return [curve(np.linspace(0, 3, 30 // count)).clip(-1.1, 1.1) for curve in curves]


def time_in_browser(page, drawings, finish=None):
    """For each drawing: ms from the pointer's lifting to the result, and to any reasons."""
    times = []
    for strokes in drawings:
        page.get_by_role("button", name="Clear").click()
        draw(page, strokes)
        if finish:
            page.wait_for_timeout(PAUSE_MS)
            finish()
        page.wait_for_timeout(PAUSE_MS)
        page.wait_for_function("() => window.ended > lifted && !document.querySelector('.stale')")
        times.append(page.evaluate("[ended - lifted, explained - lifted]"))
    return np.transpose(times[1:])  # the first warms the page up


def timed(function, items):
    times = []
    for item in items:
        start = time.perf_counter()
        function(item)
        times.append(1000 * (time.perf_counter() - start))
    return times[1:]


def report(name, times):
    print(f"{name:48}{np.median(times):8.1f}{np.percentile(times, 95):8.1f}", flush=True)


def measure_api(url, model, drawings):
    questions = [{"strokes": [stroke.tolist() for stroke in strokes]} for strokes in drawings]
    with httpx.Client(base_url=url, timeout=300, trust_env=False) as client:

        def ask(question):
            return client.post("api/explain", json=question).raise_for_status().json()

        alone = list(map(ask, questions))
        report("The library's explain, in process", timed(model.explain, drawings))
        report("POST /api/explain", timed(ask, questions))
        with ThreadPoolExecutor(CLIENTS) as pool:
            together = list(pool.map(lambda _: list(map(ask, questions)), range(CLIENTS)))
    return together == [alone] * CLIENTS


def measure_page(url, drawings):
    with chromium(shutil.which("chromium")) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 860})
        page.goto(f"{url}#try")
        page.evaluate(STOPWATCH)
        answered, explained = time_in_browser(page, drawings)
        report("Pen-up to the answer", answered)
        report("Pen-up to the reasons and their pictures", explained)
        page.get_by_role("link", name="Teach").click()
        cards = (page.locator(".add").nth(i) for i in range(CLASSES))
        clicked, _ = time_in_browser(page, drawings[: LESSONS + 1], lambda: next(cards).click())
        report("Click to the example saved and shown", clicked)


def main():
    rng = np.random.default_rng(0)
    symbols = [invent_symbol(rng) for _ in range(CLASSES)]
    labels = [f"s{i:02}" for i in range(CLASSES) for _ in range(SHOTS)]
    taught = [handwrite(symbol, rng) for symbol in symbols for _ in range(SHOTS)]
    model = Recogniser().with_examples(to_examples(taught, labels))
    drawings = [handwrite(symbols[i % CLASSES], rng) for i in range(ANSWERS + 1)]
    print(f"{f'{CLASSES} classes of {SHOTS} examples, in ms':48}{'median':>8}{'95th':>8}")
    with tempfile.TemporaryDirectory() as folder:
        write_model(model, path := Path(folder, "model.json"))
        with Studio(path) as studio:
            agree = measure_api(studio.url, model, drawings[: LESSONS + 1])
            measure_page(studio.url, drawings)
    print(f"{CLIENTS} concurrent clients get the answers of one: {'yes' if agree else 'NO'}")


if __name__ == "__main__":
    main()
