"""Pagination of long lists."""

from collections.abc import Callable

from explorer.language import tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, render_button


def paginate(
    requested_page: int,
    item_count: int,
    page_size: int,
    per_branch: bool = False,
    page_action: Callable[[int], str] = "listing:{}".format,
) -> tuple[slice, Html | None]:
    """Return the slice of items on a page and the navigation buttons, which send `page_action(page)`."""
    last_page = max(0, item_count - 1) // page_size
    page = min(max(requested_page, 0), last_page)
    page_slice = slice(page * page_size, min(item_count, (page + 1) * page_size))
    if not last_page:
        return page_slice, None

    def render_page_button(name: str, symbol: str, label: str, target: int) -> Html:
        disabled = None if 0 <= target <= last_page and target != page else ""
        action = page_action(min(max(target, 0), last_page))
        return render_button(symbol, action, data_name=name, disabled=disabled, aria_label=label, title=label)

    if per_branch:
        caption = tr("Rows {first} to {last} of each branch", first=page_slice.start + 1, last=page_slice.stop)
    else:
        caption = tr("{first} to {last} of {count}", first=page_slice.start + 1, last=page_slice.stop, count=item_count)
    return page_slice, build_tag(
        "div.tools.pager",
        render_page_button("first-page", "«", tr("First page"), 0),
        render_page_button("page-back", "‹", tr("Previous page"), page - 1),
        build_tag("span", caption),
        render_page_button("next-page", "›", tr("Next page"), page + 1),
        render_page_button("last-page", "»", tr("Last page"), last_page),
    )
