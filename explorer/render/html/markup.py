"""HTML and SVG builders. Every plain string argument is escaped."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from explorer.data.dataset import Floats
from explorer.language import (
    Language,
    Sentence,
    Text,
    format_list,
    format_weight,
    get_language,
    join_sentences,
    to_display_text,
    tr,
    trn,
    use_language,
)
from explorer.render.html.escape import Html, escape_html, to_html
from explorer.render.html.palette import get_class_colour
from explorer.render.html.text_width import measure_shortened, shorten_text

Content = Text | Iterable["Content"] | None


def _serialize(content: Iterable[Content]) -> str:
    """A screen has thousands of parts, so the common types are checked first, by exact type."""
    markup = ""
    for part in content:
        if type(part) is Html:
            markup += part
        elif type(part) is str:
            markup += escape_html(part)
        elif part:
            markup += to_html(part) if isinstance(part, Text) else _serialize(part)
    return markup


def join_html(*content: Content) -> Html:
    return Html(_serialize(content))


@lru_cache(maxsize=2048)
def _parse_selector(selector: str) -> tuple[str, str]:
    """Return `<td class="number"` and `</td>` for the `selector` `td.number`."""
    name, _, classes = selector.partition(".")
    opening = f'<{name} class="{classes.replace(".", " ").strip()}"' if classes else f"<{name}"
    return opening, "" if name == "input" else f"</{name}>"


def build_tag(selector: str, /, *content: Content, **attributes: Text | float | None) -> Html:
    """Build an element, as in `build_tag("td.number", text, data_row="3")`. Attributes that are None are omitted."""
    opening, closing = _parse_selector(selector)
    for key, value in attributes.items():
        if type(value) is str:
            opening += f' {key.replace("_", "-")}="{escape_html(value)}"'
        elif value is not None:
            text = to_html(value) if isinstance(value, Text) else round(float(value), 2)
            opening += f' {key.replace("_", "-")}="{text}"'
    return Html(f"{opening}>{_serialize(content)}{closing}")


def toggle_class(condition: object, css_class: str) -> str:
    return f".{css_class}" if condition else ""


def to_percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}%"


def render_button(label: Content, action: str, css: str = "", **attributes: Text | None) -> Html:
    """Render a button that sends `action` to the page."""
    return build_tag(f"button{css}", label, type="button", data_pick=action, **attributes)


def _serialize_cell(cell: Content) -> str:
    return cell if type(cell) is Html else escape_html(cell) if type(cell) is str else _serialize((cell,))


def render_table(
    head: Sequence[Content], rows: Iterable[Html], align: str, css: str = "", optional: Sequence[int] = ()
) -> Html:
    """Render a table. `align` has a letter for each column: l (text) or r (numbers).

    If the table is too wide, the columns at the `optional` indices are hidden in that order, and then the text wraps.
    """
    columns = zip(head, align, strict=True)
    cells = [f'<th class="{alignment}" scope="col">{_serialize_cell(cell)}</th>' for cell, alignment in columns]
    parts = Html(f"<thead><tr>{''.join(cells)}</tr></thead><tbody>{_serialize(rows)}</tbody>")
    return build_tag("div.scroll", build_tag(f"table{css}", parts, data_spare=" ".join(map(str, optional)) or None))


def render_row(cells: Sequence[Content], align: str, css: str = "", action: str | None = None) -> Html:
    """With an `action`, the row behaves as a button."""
    columns = zip(cells, align, strict=True)
    markup = Html("".join([f'<td class="{alignment}">{_serialize_cell(cell)}</td>' for cell, alignment in columns]))
    return build_tag(f"tr{css}", markup, data_pick=action, tabindex="0") if action else build_tag(f"tr{css}", markup)


def render_simple_table(
    head: Sequence[Content], rows: Iterable[Sequence[Content]], align: str, css: str = "", optional: Sequence[int] = ()
) -> Html:
    return render_table(head, (render_row(cells, align) for cells in rows), align, css, optional)


def render_column_heading(definition: Text, title: Text) -> Html:
    """Render `title` with `definition` as its tooltip."""
    return build_tag("span.defined", title, title=definition)


def render_note(*content: Content) -> Html:
    return build_tag("p.note", *content)


def render_notes(*sentences: Text | None) -> Html | None:
    """Render the nonempty `sentences` as one note, or nothing if there are none."""
    return render_note(join_sentences(*sentences)) if any(sentences) else None


def render_emphasis(
    message: Sentence, normal_tag: str | None, emphasis_tag: str | None, /, **placeholders: Content
) -> Html:
    """Render `message` with the text between asterisks in `emphasis_tag` and the rest in `normal_tag`."""
    # Placeholders are filled last, so that an asterisk in user text stays literal.
    template = str(message.fill(**{name: f"{{{name}}}" for name in placeholders}))
    values = {name: join_html(value) for name, value in placeholders.items()}
    parts = []
    for index, segment in enumerate(template.split("*")):
        selector = emphasis_tag if index % 2 else normal_tag
        markup = Html(escape_html(segment).format_map(values))
        parts.append(build_tag(selector, markup) if selector and segment else markup)
    return join_html(parts)


@lru_cache(maxsize=256)
def _render_swatch(colour: str) -> Html:
    return build_tag("i.swatch", style=f"background:{colour}")


def render_class_name(classes: Sequence[str], label: int) -> Html:
    if label < 0:  # the class is missing
        return Html("?")
    return build_tag("span.class", _render_swatch(get_class_colour(classes, label)), classes[label])


@lru_cache(maxsize=512)
def _build_counts_template(language: Language, listed_count: int, total: int) -> str:
    """Return `{0} {1} and {2} {3}`. Cached, as every box and bar needs one and Babel's list formatting is slow."""
    with use_language(language):
        pairs = [tr("{weight} {label}", weight=f"{{{2 * n}}}", label=f"{{{2 * n + 1}}}") for n in range(listed_count)]
        return str(format_list(pairs, listed_count, total=total)).replace(",", language.list_separator)


def format_class_counts(classes: Sequence[str], weights: Floats, max_classes: int = 4) -> str:
    """Return `9 yes and 5 no`, in class order or, if truncated to `max_classes`, largest first."""
    present = [(weight, name) for weight, name in zip(weights.tolist(), classes, strict=True) if weight > 0]
    listed = present if len(present) <= max_classes + 1 else sorted(present, key=lambda pair: -pair[0])[:max_classes]
    values = [value for weight, name in listed for value in (format_weight(weight), to_display_text(name))]
    return _build_counts_template(get_language(), len(listed), len(present)).format(*values)


def render_class_bar(classes: Sequence[str], weights: Floats, full_weight: float) -> Html:
    """Render a bar stacked by class, whose length is relative to `full_weight`."""
    parts = ""
    for label, weight in enumerate(weights.tolist()):
        if weight > 0:
            weight_text = format_weight(weight)
            style = f"width:{weight / full_weight:.2%};background:{get_class_colour(classes, label)}"
            tooltip = escape_html(tr("{label}: {weight}", label=classes[label], weight=weight_text))
            text = escape_html(weight_text) if weight > 0.08 * full_weight else ""
            parts += f'<span style="{style}" title="{tooltip}">{text}</span>'
    description = format_class_counts(classes, weights) or tr("no cases")
    return build_tag("div.class-bar", Html(parts), role="img", aria_label=description)


def render_class_legend(classes: Sequence[str], weights: Floats, max_ems: float = 34) -> Html:
    """List the classes with nonzero weight that fit in `max_ems`: in class order or, if over 4, largest first."""
    labels = (-weights).argsort(kind="stable")[: (weights != 0).sum()].tolist()
    if len(labels) <= 4:
        labels.sort()
    widths = list(accumulate(measure_shortened(classes[label]) + 2 for label in labels))
    count = len(labels)
    if widths and widths[-1] > max_ems:
        count = max(1, sum(width <= max_ems - 4 for width in widths))
    entries = []
    for label in labels[:count]:
        swatch = _render_swatch(get_class_colour(classes, label))
        entries.append(build_tag("span", swatch, shorten_text(classes[label]), title=classes[label]))
    return build_tag("div.legend", entries, format_more_count(len(labels) - count) if count < len(labels) else None)


def format_more_count(count: int) -> str:
    return trn("{count} more", "{count} more", count)


def render_value_bar(text: Content, fraction: float) -> Html:
    """Render `text` for a table cell, beside a bar that is filled to `fraction`."""
    bar = f'<span class="track"><span style="width:{min(fraction, 1):.2%}"></span></span>'
    return Html(f'<span class="scored">{bar}<span>{_serialize_cell(text)}</span></span>')
