"""Classifying a Dask collection."""

from collections.abc import Iterator
from typing import Any

from inkgraph.errors import ImageError, InkgraphError, require
from inkgraph.ink.drawing import Drawing, as_drawing, as_sources, name_of
from inkgraph.model.file import encode_model
from inkgraph.tasks.batch.jobs import Row, classify_rows
from inkgraph.tasks.models import Model, recogniser_of


def classify_collection(model: Model, images: Any) -> Any:
    """Label a Dask collection of images, lazily. A bad image spoils only its own row.

    Parameters
    ----------
    images
        A Bag of whatever `predict` takes, a Series of paths, or an (n, height, width) Array.

    Returns
    -------
    dask.bag.Bag
        A named tuple for each image, in order: file, label, confidence, known and error.
    """
    dask, bag = require("dask", "dask"), require("dask.bag", "dask")
    if not hasattr(images, "to_delayed"):
        raise InkgraphError(f"expected a Dask Bag, Series or Array, not {type(images).__name__}")
    if hasattr(images, "rechunk"):  # an image must not be split between blocks
        parts = images.rechunk(dict.fromkeys(range(1, images.ndim), -1)).to_delayed().ravel()
    else:
        parts = images.to_delayed()
    from inkgraph.tasks.batch.cluster import Parcel  # needs Dask

    parcel = dask.delayed(Parcel)(encode_model(recogniser_of(model)))
    return bag.from_delayed([dask.delayed(_classify_part)(parcel, part) for part in parts])


def _classify_part(parcel: Any, images: Any) -> list[Row]:
    return list(classify_rows(parcel.model, _read(images)))


def _read(images: Any) -> Iterator[Drawing | Row]:
    for source in as_sources(images):
        try:
            yield as_drawing(source)
        except ImageError as error:
            yield Row(name_of(source), error=str(error))
