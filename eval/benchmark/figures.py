"""Shares and rates, each with its 95% interval. Those of several games add up."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Share:
    part: int
    whole: float

    def interval(self) -> tuple[float, float]:
        """Wilson's."""
        middle = self.part + Z**2 / 2
        reach = Z * sqrt(self.part * (self.whole - self.part) / self.whole + Z**2 / 4)
        return max(0, middle - reach) / (self.whole + Z**2), (middle + reach) / (self.whole + Z**2)

    def __str__(self) -> str:
        low, high = self.interval()
        return f"{self.part}/{self.whole:.0f} ({100 * low:.0f}-{high:.0%})"


@dataclass(frozen=True)
class Hourly:
    part: int  # Events.
    whole: float  # Hours.

    def interval(self) -> tuple[float, float]:
        """Of a Poisson count, by Byar's formula."""

        def end(count: int, z: float) -> float:
            return count and count * (1 - 1 / (9 * count) + z / (3 * sqrt(count))) ** 3

        return end(self.part, -Z) / self.whole, end(self.part + 1, Z) / self.whole

    def __str__(self) -> str:
        low, high = self.interval()
        return f"{self.part / self.whole:.1f} ({low:.1f}-{high:.1f})"


@dataclass(frozen=True)
class Count:
    part: int
    whole: float = 1

    def __str__(self) -> str:
        return str(self.part)


Figure = Share | Hourly | Count


def total(figures: list[Figure]) -> Figure:
    """They are all of one sort."""
    return type(figures[0])(sum(one.part for one in figures), sum(one.whole for one in figures))
