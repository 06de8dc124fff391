"""`check` and `solution`."""

import ast
import dis
import inspect
import linecache
import re
import traceback
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from knnviz.exercises import balls, basics, heaps, kd_trees
from knnviz.exercises.exercise import Exercise, Wrong, built_in
from knnviz.exercises.guard import MOST_PRINTED, Endless, Outcome, guarded, is_students
from knnviz.exercises.verdict import Verdict
from knnviz.notebook.show import Shown
from knnviz.search.checks import check_name

EXERCISES = {
    exercise.solution.__name__: exercise
    for exercise in (*basics.EXERCISES, *heaps.EXERCISES, *kd_trees.EXERCISES, *balls.EXERCISES)
}
_IMPORTS = {
    "heapq.": "import heapq",
    "math.": "import math",
    "statistics.": "import statistics",
    "Counter(": "from collections import Counter",
}
_ERROR_HINTS = {
    IndexError: "An index is out of range. Is a list or a heap still empty at that point?",
    NameError: "Check the spelling, and run the cell that defines or imports that name.",
    ZeroDivisionError: "Something that you divide by is 0 for this input.",
}


def check(name: str, function: Callable[..., Any]) -> Verdict:
    """Try `function` on the exercise's inputs, smallest first, and report the first that fails."""
    exercise = _exercise(name)
    if not callable(function):
        raise ValueError(f'Give the function itself, without brackets: kv.check("{name}", {name}).')
    untouched = Verdict(name, "not attempted", "Put your code in place of the dots, and run again.")
    if _is_empty(function):
        return untouched
    for case in (cases := list(exercise.cases())):
        outcome = _attempt(function, case)
        if isinstance(outcome.error, NotImplementedError):
            return untouched
        try:
            _check_it_ran(exercise, function, outcome)
            exercise.judge(outcome.answer, *case)
        except Wrong as wrong:
            facts = _facts(exercise, case, outcome)
            return Verdict(name, "failed", wrong.hint, wrong.mistake, facts, wrong.sketch)
    return Verdict(name, "passed", f"Right on all {len(cases)} inputs.")


def solution(name: str) -> Shown:
    """One solution to the exercise, folded away until it is clicked."""
    code = f"```python\n{solution_source(name)}```"
    return Shown(f"<details><summary>Show a solution</summary>\n\n{code}\n\n</details>")


def solution_source(name: str) -> str:
    """The tested function as a student would write it: with its imports, without annotations."""
    source = inspect.getsource(_exercise(name).solution)
    spans = []
    for node in ast.walk(ast.parse(source)):
        for annotation in (getattr(node, "annotation", None), getattr(node, "returns", None)):
            if annotation:
                spans.append(re.escape(ast.unparse(annotation)))
    for span in sorted(spans, key=len, reverse=True):
        source = re.sub(rf"(: | -> ){span}(?=[,):]| =)", "", source)
    imports = [f"{line}\n" for use, line in _IMPORTS.items() if use in source]
    return "".join([*imports, "\n\n" if imports else "", source])


def _exercise(name: str) -> Exercise:
    return EXERCISES[check_name(name, tuple(EXERCISES), "exercise")]


def _is_empty(function: Callable[..., Any]) -> bool:
    """Is its body nothing but a docstring, dots or `pass`?"""
    if not inspect.isfunction(function):
        return False
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (step.opname.endswith("_CONST") and step.argval in (None, ...))
        for step in dis.get_instructions(function)
    )


def _attempt(function: Callable[..., Any], case: tuple[Any, ...]) -> Outcome:
    """Lists are copied, so the student may change them. Objects that count their use are shared."""
    arguments = [deepcopy(value) if isinstance(value, list) else value for value in case]
    return guarded(lambda: built_in(function(*arguments)))


def _check_it_ran(exercise: Exercise, function: Callable[..., Any], outcome: Outcome) -> None:
    error = outcome.error
    if isinstance(error, Endless):
        raise Wrong(
            "a loop that never ends",
            "It ran far longer than this input needs, so it was stopped. Does every turn of the "
            "loop bring the end nearer, even when values repeat?",
        )
    if isinstance(error, RecursionError):
        raise Wrong(
            "a recursion that never ends",
            "The function kept calling itself, so it was stopped. Each call must have less to do "
            "than its caller, even when values repeat, and the smallest case must return at once.",
        )
    if isinstance(error, TypeError) and not _failing_line(error):
        parameters = ", ".join(inspect.signature(exercise.solution).parameters)
        raise Wrong("the wrong parameters", f"The function should take ({parameters}).")
    if error is not None:
        usual = "Print the values that this line uses, just before it. The check shows them."
        raise Wrong("an exception", _ERROR_HINTS.get(type(error), usual))
    if outcome.answer is None:
        raise Wrong(
            "no answer",
            "Every way through the function must end in a return. Printing is not returning.",
        )


def _failing_line(error: BaseException) -> str:
    """The last of the student's own lines to run."""
    lines = [
        f"line {number}: {linecache.getline(frame.f_code.co_filename, number).strip()}"
        for frame, number in traceback.walk_tb(error.__traceback__)
        if is_students(frame)
    ]
    return lines[-1] if lines else ""


def _facts(exercise: Exercise, case: tuple[Any, ...], outcome: Outcome) -> dict[str, str]:
    given = zip(inspect.signature(exercise.solution).parameters, case, strict=True)
    facts = {"Smallest failing input": "\n".join(f"{name} = {value!r}" for name, value in given)}
    error = outcome.error
    if error is None:
        facts["Your answer"] = _brief(repr(outcome.answer))
    elif not isinstance(error, Endless | RecursionError):
        facts["It raised"] = _brief(f"{type(error).__name__}: {error}")
    if error is not None and (line := _failing_line(error)):
        facts["It stopped at"] = line
    facts["A right answer"] = _brief(repr(exercise.solution(*case)))
    if outcome.printed:
        facts["It printed"] = _brief(outcome.printed)
    return facts


def _brief(text: str) -> str:
    start = "\n".join(text[:MOST_PRINTED].splitlines()[:8])
    return start if len(start) >= len(text.rstrip()) else f"{start} … and more"
