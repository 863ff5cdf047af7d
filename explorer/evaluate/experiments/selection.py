"""Selection of a sweep's point by its test error."""

from collections.abc import Sequence

from explorer.evaluate.experiments.results import Point


def find_lowest_error_point(points: Sequence[Point]) -> Point:
    """Of equal errors, the smallest model's is returned."""
    return min(points, key=lambda point: (point.test_error, point.mean_size))


def compute_error_limit(points: Sequence[Point]) -> float:
    """Return the lowest test error plus its standard error."""
    best = find_lowest_error_point(points)
    return best.test_error + best.standard_error


def select_by_one_standard_error(points: Sequence[Point]) -> Point:
    """Return the smallest model's point with a test error within the limit (the rule of Breiman and others)."""
    limit = compute_error_limit(points)
    eligible_points = [point for point in points if point.test_error <= limit]
    return min(eligible_points, key=lambda point: (point.mean_size, point.test_error))
