"""Components of small SVG charts.

Positions are fractions of the chart's size, so a chart fills any panel without scaling its text.
"""

import math
from collections.abc import Callable, Iterator

from explorer.language import localize_numbers
from explorer.render.html.escape import Html, escape_html
from explorer.render.html.markup import build_tag, to_percent


def compute_ticks(low: float, high: float, max_count: int) -> list[float]:
    """Return round tick values between `low` and `high`."""
    min_step = (high / max_count - low / max_count) or 1.0
    power = 10.0 ** math.floor(math.log10(min_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= min_step)
    return [step * i for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def format_significant(value: float, digits: int = 6) -> str:
    """Format `value` to `digits` significant digits, with the locale's decimal separator."""
    return localize_numbers(f"{value:.{digits}g}")


def render_grid_lines(
    y_max: float, format_tick: Callable[[float], str] = format_significant, y_min: float = 0
) -> Iterator[Html]:
    for tick in compute_ticks(y_min, y_max, 5):
        y = to_percent((y_max - tick) / (y_max - y_min))
        line = f'<line class="grid" x1="0" x2="100%" y1="{y}" y2="{y}"></line>'
        yield Html(f'{line}<text class="axis end" x="-8" y="{y}">{escape_html(format_tick(tick))}</text>')


def render_shape(selector: str, xs: list[float], ys: list[float], fill: str | None = None) -> Html:
    """Render a polyline or polygon. SVG points cannot be percentages, so it is wrapped in a stretching viewport."""
    points = " ".join(f"{1000 * x:.1f},{1000 * y:.0f}" for x, y in zip(xs, ys, strict=True))
    viewport = {"viewBox": "0 0 1000 1000", "preserveAspectRatio": "none", "width": "100%", "height": "100%"}
    return build_tag("svg", build_tag(selector, points=points, fill=fill), **viewport)


def render_polyline(css: str, xs: list[float], ys: list[float]) -> Html:
    return render_shape(f"polyline.curve.{css}", xs, ys)
