"""Results as the Markdown tables of docs/accuracy.md."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from contest import FEW_DRAWS, MODELS, SHOTS, Result

Draws = dict[str, list[Result]]  # one task's results by model, in the order drawn

TITLES = {
    "mnist-1": "MNIST, 1 example",
    "mnist-5": "MNIST, 5 examples",
    "mnist-10": "MNIST, 10 examples",
    "mnist6-5": "MNIST, six digits",
    "omniglot": "Omniglot",
    "usps": "USPS",
    "kmnist": "KMNIST",
    "kanji": "Kanji",
    "quickdraw": "Quick, Draw!",
    "silhouettes": "Silhouettes",
}
DEVELOPMENT = {
    "dev-mnist-1": "MNIST training set, 1 example",
    "dev-mnist-5": "MNIST training set, 5 examples",
    "dev-omniglot": "Omniglot background",
}
CURVE = {f"mnist-{shots}": f"MNIST, {shots} example{'s' * (shots > 1)}" for shots in SHOTS}
TIMED = {task: (TITLES | CURVE)[task] for task in ("mnist-5", "mnist-100", "omniglot", "kanji")}


def tables(results: list[Result]) -> dict[str, str]:
    """Each table by name. A model that has not run on all of a row's draws gets a dash."""
    tasks = _by_task(results)
    names = MODELS.values()
    return {
        "accuracy": _table(["Task", "Draws", *names], _accuracy_rows(tasks, TITLES | DEVELOPMENT)),
        "curve": _table(
            ["Examples a class", *names],
            ([shots, *_accuracy_cells(tasks[f"mnist-{shots}"], FEW_DRAWS)] for shots in SHOTS),
        ),
        "teaching": _table(["Seconds to teach", *names], _time_rows(tasks, "teaching", 1)),
        "answering": _table(["ms an image", *names], _time_rows(tasks, "per_image", 1000)),
        "losses": _table(["Task", "Rival", "Its lead in points"], _losses(tasks)),
    }


def update_docs(results: list[Result], docs: Path) -> None:
    """Replace the table after each `<!-- table: NAME -->` of the page."""
    page, fresh = docs / "accuracy.md", tables(results)
    text = re.sub(
        r"(<!-- table: (\w+) -->\n\n)(\|.*\n)+",
        lambda found: found[1] + fresh[found[2]],
        page.read_text(encoding="utf-8"),
    )
    page.write_text(text, encoding="utf-8")


def _by_task(results: list[Result]) -> dict[str, Draws]:
    tasks: dict[str, Draws] = defaultdict(lambda: {model: [] for model in MODELS})
    for result in sorted(results, key=lambda result: result.draw):
        tasks[result.task][result.model].append(result)
    return tasks


def _scores(draws: Draws, count: int) -> dict[str, np.ndarray]:
    """Accuracy on each of the first `count` draws, for the models that have them all."""
    return {
        model: np.array([result.accuracy for result in results[:count]])
        for model, results in draws.items()
        if len(results) >= count
    }


def _accuracy_rows(tasks: dict[str, Draws], titles: dict[str, str]) -> Iterable[list]:
    for task, title in titles.items():
        count = max(map(len, tasks[task].values()))
        if count:
            yield [title, count, *_accuracy_cells(tasks[task], count)]


def _accuracy_cells(draws: Draws, count: int) -> list[str]:
    scores = _scores(draws, count)
    best = max((values.mean() for values in scores.values()), default=None)
    cells = {}
    for model, values in scores.items():
        bold = "**" if values.mean() == best else ""
        cells[model] = f"{bold}{values.mean():.1f}{bold} ± {values.std():.1f}"
    return [cells.get(model, "–") for model in MODELS]


def _time_rows(tasks: dict[str, Draws], field: str, scale: float) -> Iterable[list]:
    def median(results: list[Result]) -> str:  # not the mean, since a first draw loads code
        value = scale * np.median([getattr(result, field) for result in results])
        return np.format_float_positional(value, 2, fractional=False, trim="-")

    for task, title in TIMED.items():
        yield [title, *(median(results) if results else "–" for results in tasks[task].values())]


def _losses(tasks: dict[str, Draws]) -> Iterable[list]:
    """Each task and rival where the rival's mean is higher, over the draws that both have."""
    for task, title in (CURVE | TITLES | DEVELOPMENT).items():
        for model, name in MODELS.items():
            pairs = zip(tasks[task][model], tasks[task]["inkgraph"], strict=False)
            leads = np.array([theirs.accuracy - ours.accuracy for theirs, ours in pairs])
            if leads.sum() > 0:
                yield [title, name, f"{leads.mean():.1f}"]


def _table(header: list[str], rows: Iterable[list]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |\n" for row in (header, *rows)]
    return "".join([lines[0], "|---" * len(header) + "|\n", *lines[1:]])
