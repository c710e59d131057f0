"""Scores that are set by hand, so that a test of the boards need fit nothing."""

import zlib

import numpy as np

from gaia_core.embeddings.submissions import names, store
from gaia_core.embeddings.submissions.scorecard import Scorecard, TaskResult


def card(suite, name, scores, noise=0.02, with_genes=None):
    """`scores` has, by task, a score or the score of each repeat."""
    results = []
    for task, given in scores.items():
        repeats = tuple(np.atleast_1d(given).astype(float).tolist())
        score, random = float(np.mean(repeats)), np.random.default_rng(zlib.crc32(f"{name} {task}".encode()))
        resampled = score + noise * random.normal(size=1000)
        results.append(TaskResult(task, "scored", suite.tasks[task].metric, score, repeats, resampled=resampled))
    second = card(suite, names.with_genes(name), with_genes, noise) if with_genes else None
    return Scorecard(tuple(results), (), (), "ab" * 32, False, with_genes=second)


def enter(results, suite, name, *, origin="command", with_genes=None, key="", **scores):
    """Store them. Returns the name's key, if this upload started it."""
    origin = "baseline" if name in names.BASELINES else origin
    return store.record(results, suite, name, card(suite, name, scores, with_genes=with_genes), origin, None, key)


def fill(results, suite):
    """A board on `small_suite` whose order by score is not its order by Elo, and whose families disagree."""
    enter(results, suite, names.GENES, t1=(0.70, 0.72), t2=0.70, t3=(0.30, 0.32))
    enter(results, suite, names.RANDOM, t1=(0.50, 0.48), t2=0.50, t3=(0.00, 0.02))
    enter(results, suite, "Lopsided", t1=(0.69, 0.73), t2=0.68, t3=(0.90, 0.92))
    genes = {"t1": (0.73, 0.71), "t2": 0.74, "t3": (0.36, 0.31)}
    enter(results, suite, "Steady", t1=(0.90, 0.92), t2=0.90, t3=(0.33, 0.35), with_genes=genes)
