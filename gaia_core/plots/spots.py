"""Which points of a Plotly figure cover one another."""

import html

import numpy as np
import plotly.graph_objects as go

REACH = 0.022  # of an axis: about the width of a marker


class Spots:
    """The clickable points of a figure, each placed by its share of the two axes and named by its tooltip."""

    def __init__(self, figure: go.Figure) -> None:
        drawn = figure.to_dict()
        points = {
            id: (x, y, text)
            for trace in drawn["data"]
            if "customdata" in trace and "text" in trace
            for id, x, y, text in zip(trace["customdata"], trace["x"], trace["y"], trace["text"], strict=True)
            if id
        }
        self._ids, self._texts = list(points), [text for _, _, text in points.values()]
        places = np.array([(x, y) for x, y, _ in points.values()], dtype=float).reshape(-1, 2)
        for column, axis in enumerate(("xaxis", "yaxis")):
            ends = drawn["layout"].get(axis, {}).get("range", places[:, column])
            places[:, column] /= (np.nanmax(ends) - np.nanmin(ends) if len(ends) else 0) or 1
        self._places = places

    def around(self, id: str) -> dict[str, str]:
        """The name of each other point that touches this one, by id, nearest first."""
        if id not in self._ids:
            return {}
        place = self._ids.index(id)
        distances = np.hypot(*(self._places - self._places[place]).T)
        near = np.flatnonzero(distances <= REACH)
        near = near[np.argsort(distances[near], kind="stable")]
        return {self._ids[at]: html.unescape(self._texts[at].partition("<br>")[0]) for at in near if at != place}
