"""Which quarter turns and mirror images of each class are sought, as its examples show."""

import numpy as np

from inkgraph.finding.boxes import TURNS

FREE, DEAR, BARRED = range(3)

_AS_ALIKE = 0.9  # of the likeness between classmates
_LONE = 0.7  # stands for that likeness in a class of one
_MORE_ALIKE, _FAR_MORE_ALIKE, _ALIKE = 1.3, 2.0, 0.25
_OBLONG = 0.3  # the log of width over height, either way
_TURNED_PAIRS = 0.2  # if more of the classmates lie across each other, symbols come in any turn


def turn_rules(likeness: np.ndarray, classes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """(classes, TURNS) of FREE, DEAR or BARRED, from `lessons.likenesses`.

    A turn is free if it leaves a class looking like itself, and all are if the examples come in
    many turns. It is barred if it makes the class look like another.
    """
    every, others = np.arange(classes.max() + 1), ~np.eye(len(classes), dtype=bool)
    likeness = likeness * others
    nearest = np.stack([likeness[:, :, classes == k].max(axis=2) for k in every], axis=2)
    between = np.stack([nearest[:, classes == k].mean(axis=1) for k in every])
    own = between[every, :, every]  # (classes, turns)
    usual = _AS_ALIKE * np.where(np.bincount(classes) > 1, own[:, 0], _LONE)
    pairs = likeness[:, (classes[:, None] == classes) & others]
    across = pairs[1::2].max(axis=0) > np.maximum(_MORE_ALIKE * pairs[::2].max(axis=0), _ALIKE)
    any_turn = across.sum() > _TURNED_PAIRS * len(across)
    oblong = np.abs(np.bincount(classes, np.log(np.divide(*sizes.T))) / np.bincount(classes))
    itself = own >= usual[:, None]
    itself[oblong > _OBLONG, 1::2] = False  # likeness is blind to proportions
    rules = np.where(itself | any_turn, FREE, DEAR)
    becomes = (between > _FAR_MORE_ALIKE * between[:, :1]) & (between >= usual)
    rules[(becomes & (between > own[..., None])).any(axis=2)] = BARRED
    rules[:, 0] = FREE
    return rules


def free_turns(rules: np.ndarray, classes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A turn that is free for each of these, at random but most often none."""
    luck = rng.random((len(classes), TURNS)) + 0.2 * (np.arange(TURNS) == 0)
    return np.argmax(luck * (rules[classes] == FREE), axis=1)
