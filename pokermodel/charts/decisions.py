"""Charts of decision tables and trees."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from pokermodel.base import limits
from pokermodel.base.errors import InputError
from pokermodel.charts.theme import GAIN, LOSS, MUTED, Chart, scale_of
from pokermodel.decisions.deciding import FORMS, Solution
from pokermodel.decisions.trees import Chance, Node, Tree, TreePath, walk, with_shared_priors
from pokermodel.decisions.working import Comparison
from pokermodel.files.exact import show

_KEPT, _ONLY_HERE, _DROPPED = "kept", "kept in this form only", "dropped"
_BRANCH_COLOURS = {_KEPT: GAIN, _ONLY_HERE: LOSS, _DROPPED: MUTED}
_KEY: dict[str, Any] = {"title": None, "orient": "top", "direction": "horizontal"}
_ROW, _LETTER, _FONT, _LONGEST_LABEL = 19, 6.6, 12, 32  # Pixels, and characters.


def comparison_chart(found: Comparison) -> Chart:
    """A table's scores, or a tree drawn for each criterion with its forms side by side."""
    if not isinstance(tree := found.problem, Tree):
        return scores_chart(list(found.solutions.values()))
    limits.DRAWN_NODES.check(tree._size * len(found.solutions), advice="Draw one criterion, or one form.")
    rows = (form_charts(tree, found, name) for name in found.criteria)
    return alt.vconcat(*(alt.hconcat(*row.values()) for row in rows if row))


def form_charts(tree: Tree, found: Comparison, criterion: str) -> dict[str, Any]:
    """The tree as a criterion solves it in each form, marked where the other form differs."""
    own = {form: solution for (name, form), solution in found.solutions.items() if name == criterion}
    others = dict(zip(FORMS, map(own.get, reversed(FORMS)), strict=True))
    return {form: tree_chart(tree, solution, other=others[form]) for form, solution in own.items()}


def tree_chart(tree: Tree, solution: Solution, *, other: Solution | None = None) -> Chart:
    """A tree with the branches that a solution keeps. Those that `other` drops stand out.

    Squares are decisions, and circles are chance nodes.
    """
    limits.DRAWN_NODES.check(tree._size)
    nodes = _laid_out(with_shared_priors(tree), solution, other)
    lines = [
        {"branch": index, "order": order, "x": x, "y": y, "status": node["status"]}
        for index, node in enumerate(nodes)
        if index
        for order, (x, y) in enumerate([node["from"], (node["from"][0], node["y"]), (node["x"], node["y"])])
    ]
    lines.sort(key=lambda point: point["status"] == _KEPT)  # Kept branches are drawn on top.
    width = max(node["x"] + _LETTER * len(node["reward"]) for node in nodes) + 16
    height = max(node["y"] for node in nodes) + _ROW / 2
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-8, width], nice=False))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[height, 0], nice=False))
    colours = {status: each for status, each in _BRANCH_COLOURS.items() if other or status != _ONLY_HERE}
    colour = alt.Color(
        "status:N",
        scale=scale_of(colours),
        legend=alt.Legend(**_KEY, columns=3, symbolType="stroke", symbolStrokeWidth=3),
    )
    dropped = alt.datum.status == _DROPPED
    edges = alt.Chart(alt.Data(values=lines)).encode(x, y, colour, detail="branch:N", order="order:Q")
    points = alt.Chart(alt.Data(values=nodes)).encode(x, y, tooltip=alt.Tooltip("path:N"))
    ink = alt.when(dropped).then(alt.value(0.6)).otherwise(alt.value(1))
    shapes = alt.Shape("kind:N", scale=alt.Scale(domain=["decision", "chance"], range=["square", "circle"]))
    return alt.layer(
        edges.transform_filter(dropped).mark_line(strokeWidth=1, strokeDash=[3, 3], aria=False),
        edges.transform_filter(~dropped).mark_line(strokeWidth=2.2, aria=False),
        points.transform_filter(alt.datum.kind != "reward")
        .mark_point(size=110, filled=True, color=MUTED, opacity=1, aria=False)
        .encode(shapes.legend(**_KEY, columns=2)),
        points.mark_text(align="right", baseline="bottom", dx=-8, dy=-1, fontSize=_FONT).encode(
            text="label:N", description="path:N", opacity=ink
        ),
        points.mark_text(align="left", dx=5, fontSize=_FONT, fontWeight="bold").encode(
            text="reward:N", description="reward:N", opacity=ink
        ),
        title=f"{solution.criterion}, {solution.form} form",
    ).properties(width=width, height=height, view=alt.ViewBackground(stroke=None))


def _laid_out(tree: Tree, solution: Solution, other: Solution | None) -> list[dict[str, Any]]:
    """Each node's place in pixels, its labels and its status: leaves on rows, and parents between them."""
    nodes: dict[TreePath, Node] = dict(walk(tree))
    labels = {path: _label(path, nodes[path[:-1]]) for path in nodes if path}
    lefts = [0.0]
    for depth in range(1, tree._depth + 1):
        lefts.append(lefts[-1] + 22 + _LETTER * max(len(labels[p]) for p in labels if len(p) == depth))
    ends = (path for path, node in nodes.items() if not isinstance(node, Tree))
    tops = {path: float(_ROW * row) for row, path in enumerate(ends, 1)}
    for path, node in reversed(nodes.items()):
        if isinstance(node, Tree):
            below = [tops[*path, name] for name in node.branches]
            tops[path] = (below[0] + below[-1]) / 2
    statuses: dict[TreePath, str] = {(): _KEPT}
    for path in labels:
        statuses[path] = statuses[path[:-1]]
        if not isinstance(nodes[path[:-1]], Chance):
            only_here = other is not None and path not in other.kept
            statuses[path] = _DROPPED if path not in solution.kept else _ONLY_HERE if only_here else _KEPT
    return [
        {
            "path": " › ".join(path),
            "x": lefts[len(path)],
            "y": tops[path],
            "from": (lefts[len(path[:-1])], tops[path[:-1]]),
            "kind": type(node).__name__.lower() if isinstance(node, Tree) else "reward",
            "label": labels.get(path, ""),
            "reward": "" if isinstance(node, Tree) else show(node),
            "status": statuses[path],
        }
        for path, node in nodes.items()
    ]


def _label(path: TreePath, parent: Node) -> str:
    name = path[-1] if len(path[-1]) <= _LONGEST_LABEL else path[-1][: _LONGEST_LABEL - 1] + "…"
    if not (isinstance(parent, Chance) and parent.prior):
        return name
    chance = parent.prior[path[-1]]
    return f"{name} ({show(chance) if len(show(chance)) <= 5 else format(float(chance), '.3f')})"


def scores_chart(solutions: Sequence[Solution]) -> Chart:
    """The score of each act, or of each plan of a normal form, under each criterion, with the best filled."""
    if not solutions or not all(solution.scores for solution in solutions):
        raise InputError("Give solutions of a table or of a normal form: only they score every choice.")
    limits.DRAWN_NODES.check(sum(len(solution.scores) for solution in solutions))
    cells = [
        {
            "criterion": solution.criterion,
            "choice": name,
            "score": show(score),
            "best": score == solution.value,
        }
        for solution in solutions
        for name, score in solution.scores.items()
    ]
    labels: dict[str, Any] = {"title": None, "labelFontSize": 13, "ticks": False, "domain": False}
    cell = alt.Scale(paddingInner=0.06)
    base = alt.Chart(alt.Data(values=cells)).encode(
        alt.X("criterion:N", sort=None, scale=cell, axis=alt.Axis(orient="top", labelAngle=0, **labels)),
        alt.Y("choice:N", sort=None, scale=cell, axis=alt.Axis(labelLimit=320, **labels)),
    )
    best, rest = base.transform_filter(alt.datum.best), base.transform_filter(~alt.datum.best)
    return alt.layer(
        base.mark_rect(color=MUTED, opacity=0.13),
        best.mark_rect(color=GAIN),
        rest.mark_text(fontSize=13, limit=96).encode(text="score:N"),
        best.mark_text(fontSize=13, limit=96, color="white", fontWeight="bold").encode(text="score:N"),
        title="Scores, with the best in blue",
    ).properties(width=alt.Step(112), height=alt.Step(26))
