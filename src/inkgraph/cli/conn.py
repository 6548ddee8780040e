"""`inkgraph conn`: pictures of attractors and dialogues, and the accuracy table."""

from enum import StrEnum
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from inkgraph import conn
from inkgraph.cli.output import harmless, print_rows, say
from inkgraph.errors import require
from inkgraph.files import check_output, write_output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PLOT = "a plot"

app = typer.Typer(help="Perception as attractors: dialogues and percepts.", no_args_is_help=True)


class Memory(StrEnum):
    CLOSED_FORM = "closed-form"
    AUTOENCODER = "autoencoder"
    CONCEPTS = "concepts"


class Parity(StrEnum):
    ODD = "odd"
    EVEN = "even"


def _picture(path: Path) -> Path:
    """Refuse a picture that cannot be drawn before any long work, not after it."""
    require("matplotlib", "conn")
    if path.suffix.lower() not in (".png", ".svg", ".pdf") or not path.parent.is_dir():
        raise typer.BadParameter("name a .png, .svg or .pdf file in a folder that exists")
    check_output(path, PLOT)
    return path


Output = Annotated[Path, Option("--output", "-o", callback=_picture, help="The picture to write.")]
Data = Annotated[Path | None, Option(help="A folder of MNIST files, instead of the demo digits.")]
Keep = Annotated[Path, Option(help="The folder where training is kept, and resumed from.")]
Seed = Annotated[int, Option(min=0, help="Chooses whatever is random.")]
Strips = Annotated[tuple[int, int], Option(help="How many basins each person has.")]
K = Annotated[float, Option("--k", "-k", help="The share of the distance left after a step.")]
Point = Annotated[tuple[float, float], Option(help="The first point, x and y.")]
NSteps = Annotated[tuple[int, int], Option(help="The steps in a turn of each person.")]
Training = Annotated[int, Option(min=1, help="Training steps for each autoencoder.")]
Width = Annotated[int, Option(min=1, help="Units in each hidden layer.")]
Depth = Annotated[int, Option(min=1, help="Hidden layers on each side of the latent.")]
Start = Annotated[Path | None, Argument(help="An image. By default, a test digit.")]
Examples = Annotated[Path | None, Option(help="A subfolder of images per label, to remember.")]
Shots = Annotated[int, Option(min=1, help="Without --examples, how many of each digit.")]
OneMemory = Annotated[Memory, Option(help="The person that remembers the examples.")]

CHECKPOINTS = Path("conn-checkpoints")


@app.command()
def basins(
    strips: Strips = (5, 5),
    k: K = 0.5,
    start: Point = (0.5, 0.5),
    nsteps: NSteps = (3, 2),
    second_type: Annotated[bool, Option(help="Let every turn run to its percept.")] = False,
    seed: Seed = 0,
    output: Output = Path("basins.png"),
) -> None:
    """Draw two planar persons' basins, with their dialogue's orbit."""
    persons, kind = conn.planar_pair(strips, k, seed), "second" if second_type else "first"
    talk = conn.dialogue(*persons, start, nsteps, kind=kind)
    typer.echo(f"{talk}\n{talk.orbit}")
    _save(conn.plot_basins(talk), output)


@app.command()
def lemmas(
    strips: Strips = (5, 5),
    k: K = 0.5,
    start: Point = (0.5, 0.5),
    nsteps: NSteps = (3, 2),
    seed: Seed = 0,
    output: Output = Path("lemma-7-1.png"),
) -> None:
    """Check Lemmas 5.1, 6.1 and 7.1 on planar persons, and draw 7.1's distance against nsteps."""
    persons = conn.planar_pair(strips, k, seed)
    typer.echo(conn.check_lemma_5_1(*persons, start, nsteps))
    typer.echo(conn.check_lemma_6_1(*persons, start))
    typer.echo(report := conn.check_lemma_7_1(*persons, start, nsteps2=nsteps[1]))
    _save(conn.plot_lemma_7_1(report), output)


@app.command()
def dialogue(
    image: Start = None,
    nsteps: NSteps = (50, 50),
    turns: Annotated[int, Option(min=1, max=100, help="How many turns to draw.")] = 11,
    training: Training = 4000,
    width: Width = 128,
    depth: Depth = 3,
    data: Data = None,
    keep: Keep = CHECKPOINTS,
    seed: Seed = 0,
    output: Output = Path("dialogue.png"),
) -> None:
    """Train one autoencoder on odd digits and one on even, and draw what they send each other."""
    from inkgraph.conn.frames import SHAPE, as_frames
    from inkgraph.tasks.experiments.conn import parity_person
    from inkgraph.tasks.experiments.digits import load_digits

    (start,) = as_frames([_image(image, data, seed)], SHAPE)
    train, sizes = load_digits(data)[0], {"steps": training, "width": width, "depth": depth}
    odd, even = (parity_person(train, parity, keep, **sizes) for parity in Parity)
    typer.echo(talk := conn.dialogue(odd, even, start, nsteps, max_steps=200))
    _save(conn.plot_dialogue(talk, turns), output)


@app.command()
def latent(
    digits: Annotated[Parity, Argument(help="The digits that the person knows.")] = Parity.ODD,
    starts: Annotated[int, Option(min=1, help="How many random codes to follow.")] = 2000,
    training: Training = 4000,
    width: Width = 128,
    depth: Depth = 3,
    data: Data = None,
    keep: Keep = CHECKPOINTS,
    output: Output = Path("latent.png"),
) -> None:
    """Draw an autoencoder's decoded latent plane, with the census of its attractors and cycles."""
    from inkgraph.tasks.experiments.conn import latent_census, parity_person
    from inkgraph.tasks.experiments.digits import load_digits

    train = load_digits(data)[0]
    person = parity_person(train, digits, keep, steps=training, width=width, depth=depth)
    census, bounds = latent_census(person, train.sample(2000, 0).images, starts)
    typer.echo(census)
    _save(conn.plot_latent(person, census, bounds), output)


@app.command()
def ensemble(
    image: Start = None,
    step: Annotated[list[int] | None, Option(min=0, help="A step to draw; repeatable.")] = None,
    memory: OneMemory = Memory.CLOSED_FORM,
    examples: Examples = None,
    shots: Shots = 5,
    training: Training = 4000,
    data: Data = None,
    keep: Keep = CHECKPOINTS,
    seed: Seed = 0,
    output: Output = Path("ensemble.png"),
) -> None:
    """Classify an image by its stochastic percept, and draw the copies at chosen steps."""
    from inkgraph.tasks.experiments.conn import build_memory

    images, labels = _examples(examples, data, shots, seed)
    person = build_memory(memory, images, labels, keep, training)
    classifier = conn.PerceptClassifier(memory=person, random_state=seed).fit(images, labels)
    why = classifier.explain(_image(image, data, seed))
    typer.echo(harmless(str(why)))
    _save(conn.plot_ensemble(why, step) if step else conn.plot_ensemble(why), output)


@app.command()
def memorise(
    examples: Examples = None,
    shots: Shots = 5,
    convolutional: Annotated[bool, Option(help="Use convolutions, not dense layers.")] = False,
    training: Training = 4000,
    data: Data = None,
    seed: Seed = 0,
    output: Annotated[
        Path, Option("--output", "-o", help="The autoencoder's file, which training resumes from.")
    ] = Path("memory.safetensors"),
) -> None:
    """Train an autoencoder to remember some images, and report which became attractors."""
    from inkgraph.conn.frames import as_frames

    images = as_frames(_examples(examples, data, shots, seed)[0])
    person = conn.memorise(
        images, convolutional=convolutional, steps=training, seed=seed, checkpoint=output
    )
    typer.echo(conn.verify_memory(person, images))
    say(f"Wrote {output}")


@app.command()
def table(
    shots: Annotated[
        list[int] | None,
        Option(min=1, help="Examples per digit; repeatable.", show_default="5, 10, 20, 50"),
    ] = None,
    memory: Annotated[
        list[Memory] | None,
        Option(help="A memory to score; repeatable.", show_default="closed-form, autoencoder"),
    ] = None,
    draws: Annotated[int, Option(min=1, help="Random draws of the examples.")] = 3,
    queries: Annotated[int, Option(min=1, help="How many test digits to classify.")] = 1000,
    training: Training = 4000,
    data: Data = None,
    keep: Keep = CHECKPOINTS,
) -> None:
    """Print the accuracy of the benchmark, vanilla and stochastic classifiers, and the authors'."""
    from inkgraph.tasks.experiments.conn import accuracy_table, beside_authors
    from inkgraph.tasks.experiments.digits import load_digits

    memories = memory or [Memory.CLOSED_FORM, Memory.AUTOENCODER]
    if Memory.AUTOENCODER in memories:
        require("torch", "conn")
    train, test = load_digits(data)
    counts = sorted(set(shots or (5, 10, 20, 50)))
    runs = [(count, seed) for count in counts for seed in range(draws)]

    def announce(run: tuple[int, int]) -> tuple[int, int]:
        say(f"{run[0]} examples per digit, draw {run[1] + 1} of {draws}")
        return run

    asked = test.sample(queries, 0)
    scores = accuracy_table(train, asked, memories, map(announce, runs), keep, training)
    print_rows(["memory", "classifier", *map(str, counts)], beside_authors(scores))
    say("Percent right, by examples per digit. The authors' figures are in brackets.")


def _image(path: Path | None, data: Path | None, seed: int) -> Any:
    from inkgraph.tasks.experiments.digits import load_digits

    return path or load_digits(data)[1].sample(1, seed).images[0]


def _examples(folder: Path | None, data: Path | None, shots: int, seed: int) -> tuple[Any, Any]:
    from inkgraph.formats.folders import labelled_files
    from inkgraph.tasks.experiments.digits import load_digits

    if folder:
        files = labelled_files(folder)
        return [path for path, _ in files], [label for _, label in files]
    drawn = load_digits(data)[0].draw(shots, seed)
    return drawn.images, drawn.labels


def _save(figure: "Figure", path: Path) -> None:
    picture = BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower())
    write_output(path, picture.getvalue(), PLOT)
    say(f"Wrote {path}")
