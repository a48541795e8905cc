"""Reads values off a chart as a person does, by the numbers on its axes."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest


class Drawing:
    def __init__(self, inside):
        self.root = ElementTree.fromstring(f"<svg>{inside}</svg>")
        across, up = [], []
        for before, label in zip(self.root, self.root[1:], strict=False):
            if label.tag == "text" and (number := re.fullmatch(r"([\d.]+)%?", label.text)):
                if label.get("text-anchor") == "end":  # beside its grid line
                    up.append((float(re.fullmatch(r"M\S+ (.+)H.+", before.get("d"))[1]), float(number[1])))
                else:
                    across.append((float(label.get("x")), float(number[1])))
        assert up == sorted(up, reverse=True) and across == sorted(across)
        self.across, self.up = across, up

    def line(self, style):
        lines = self.root.findall(f"polyline[@class='{style}']")
        return [self._read(*place.split(",")) for line in lines for place in line.get("points").split()]

    def dots(self):
        return [self._read(dot.get("cx"), dot.get("cy")) for dot in self.root.iter("circle")]

    def _read(self, x, y):
        """Where the x axis has no numbers, x is the place in the view box."""
        return _on(self.across, float(x)) if self.across else float(x), _on(self.up, float(y))


def _on(axis, place):
    places, values = np.array(sorted(axis)).T
    assert places[0] <= place <= places[-1]
    return pytest.approx(np.interp(place, places, values), abs=np.ptp(values) / 500)
