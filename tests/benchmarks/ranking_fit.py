"""Fit weights to labelled choices: among files, among entries, or among readings of a query."""

from typing import NamedTuple

import numpy as np

from cardinal.search import confidence, rows, weights

# Intents are written for sampled functions of some length, one or two to a file. Left free, the fit
# would learn that, and bury the classes, one-liners and large files that people also look for.
BOUNDS = {"no function": 2.0, "no name": 1.5, "short": 2.5, "file size": 3.0}
# The fewer labels a table has, the harder its weights are pulled toward 0.
SHRINKAGE = {"topic": 0.04, "intent": 0.1, "question": 0.3, "long_file": 0.6, "long_entry": 0.6}
CUE_SHRINKAGE = 0.3
READINGS = {"topics": "topic", "changes": "topic", "intents": "intent", "questions": "question"}


class Choice(NamedTuple):
    # A row for each alternative, and a column for each weight.
    table: np.ndarray
    is_right: np.ndarray
    # What the weights that are not fitted add to each row.
    fixed: np.ndarray | float = 0.0


def choices_of(case, measured, like):
    """What the case teaches each table of weights, for the same signals as in `like`."""
    signals, candidates = measured.signals, measured.retrieved.candidates
    if signals is None or (case.kind == "issues") != (measured.plan.kind == "long text"):
        return {}
    in_file = np.array([each.file.path in case.files for each in candidates])
    is_target = np.array([_is_target(case, each) for each in candidates])
    shown = np.flatnonzero(rows.showable(measured, None))
    firsts = np.unique(signals.file_of, return_index=True)[1]

    def choice(name, among, is_right, fixed):
        table = np.array([signals.columns[signal][among] for signal in getattr(like, name)], "f4")
        added = sum(weight * signals.columns[signal][among] for signal, weight in fixed.items())
        return {name: Choice(table.T, is_right[among], added)}

    if case.kind == "issues":
        files = choice("long_file", firsts, in_file, weights.LONG_EXTRAS)
        return files | choice("long_entry", shown, is_target, weights.LONG_EXTRAS)
    reading = READINGS[case.kind]
    if reading == "topic":
        found = choice(reading, firsts, in_file, {})
    elif reading == "question" and confidence.is_pinned(measured):
        return {}
    else:
        found = choice(reading, shown, is_target, {})
    if measured.plan.kind != "symbol":
        intent, question = (
            np.array([signals.cues.get(cue, 1.0) for cue in cues])
            for cues in (like.intent_cues, like.question_cues)
        )
        table = np.block(
            [[0 * intent, 0 * question], [intent, 0 * question], [0 * intent, question]]
        )
        found["cues"] = Choice(table, np.equal(["topic", "intent", "question"], reading))
    return found


def fit(lessons, like):
    """`lessons` come from `choices_of`. A table that none of them teaches stays as it is."""
    fitted = {}
    for name, shrinkage in SHRINKAGE.items():
        if choices := [each[name] for each in lessons if name in each]:
            names = list(getattr(like, name))
            limits = [BOUNDS.get(signal, np.inf) for signal in names]
            fitted[name] = dict(zip(names, fit_choices(choices, shrinkage, limits), strict=True))
    if {"topic", "intent", "question"} <= fitted.keys():
        found = iter(
            fit_choices([each["cues"] for each in lessons if "cues" in each], CUE_SHRINKAGE)
        )
        for name in ("intent_cues", "question_cues"):
            fitted[name] = {cue: next(found) for cue in getattr(like, name)}
    return like._replace(**fitted)


def fit_misses(judged, like):
    """`judged` has the cues of each answer, and whether its first rows missed."""
    tables = ((np.array([cues.get(cue, 1.0) for cue in like.miss]), miss) for cues, miss in judged)
    choices = [Choice(np.array([row, 0 * row]), np.array([miss, not miss])) for row, miss in tables]
    return dict(zip(like.miss, fit_choices(choices, CUE_SHRINKAGE), strict=True))


def fit_choices(choices, shrinkage, limits=np.inf):
    """Newton's method on the likelihood of the right rows, under a softmax over each table."""
    choices = [each for each in choices if each.is_right.any()]
    table = np.concatenate([each.table for each in choices])
    wanted = np.concatenate([each.is_right / each.is_right.sum() for each in choices])
    fixed = np.concatenate([np.broadcast_to(each.fixed, len(each.table)) for each in choices])
    sizes = [len(each.table) for each in choices]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    found, limits = np.zeros(table.shape[1]), np.array(limits)
    for _ in range(50):
        scores = table @ found + fixed
        chances = np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        chances /= np.add.reduceat(chances, starts)[owner]
        slope = table.T @ (chances - wanted) + shrinkage * found
        free = (np.abs(found) < limits) | (slope * found > 0)
        weighted = table[:, free] * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = weighted.T @ table[:, free] - means.T @ means + shrinkage * np.eye(free.sum())
        step = np.linalg.solve(curvature, slope[free])
        found[free] -= step / max(1, np.abs(step).max() / 3)
        found = found.clip(-limits, limits)
        if np.abs(step).max() < 0.02:
            break
    return (found.round(1) + 0.0).tolist()


def _is_target(case, candidate):
    path, start, end = candidate.file.path, candidate.start_line, candidate.end_line
    if case.kind == "questions" and candidate.is_function:
        # Its hit may open at a passage further down.
        return any(
            path == each["path"] and start <= each["end_line"] and each["start_line"] <= end
            for each in case.targets
        )
    return any(case.covers(path, start, end))
