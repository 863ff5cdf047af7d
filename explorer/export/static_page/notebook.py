"""A static page as the output of a notebook cell."""

from dataclasses import dataclass, field
from html import escape

from explorer.language import tr


@dataclass(frozen=True)
class NotebookPage:
    html: str = field(repr=False)  # the complete document
    height: int

    def _repr_html_(self) -> str:
        """An iframe isolates the page's key bindings and styles from the notebook and from other pages."""
        style = f"width:100%;height:{self.height:d}px;border:0"
        title, permissions = escape(tr("C4.5 Explorer")), "allow-scripts allow-downloads"
        return f'<iframe srcdoc="{escape(self.html)}" title="{title}" sandbox="{permissions}" style="{style}"></iframe>'
