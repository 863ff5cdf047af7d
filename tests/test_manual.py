"""Every relative link in the manual points to an existing file and, if it has an anchor, to an existing heading."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

from explorer.paths import ROOT

PAGE_PATTERNS = ("README*.md", "CHANGELOG.md", "docs/*.md", "datasets/README.md")
CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
CODE_SPAN = re.compile(r"`[^`\n]*`")
HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)
LINK_TARGET = re.compile(r'(?:\]\(|\b(?:href|src)=")([^)"\s]+)')


def read_prose(path):
    return CODE_BLOCK.sub("", path.read_text("utf-8"))


def list_anchors(path):
    """Return the anchors that GitHub generates. A repeated heading gets the suffix -1, -2 and so on."""
    headings = HEADING.findall(read_prose(path))
    slug_counts = Counter(re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-") for heading in headings)
    return [f"{slug}-{index}" if index else slug for slug, count in slug_counts.items() for index in range(count)]


def is_resolvable(page, url):
    target = page.parent / unquote(url.path) if url.path else page
    return target.exists() and (not url.fragment or unquote(url.fragment) in list_anchors(target))


def test_relative_links_and_anchors_resolve():
    links = [
        (page, url)
        for pattern in PAGE_PATTERNS
        for page in sorted(ROOT.glob(pattern))
        for url in map(urlsplit, LINK_TARGET.findall(CODE_SPAN.sub("", read_prose(page))))
        if not url.scheme
    ]
    broken_links = [f"{page.relative_to(ROOT)}: {url.geturl()}" for page, url in links if not is_resolvable(page, url)]
    assert links
    assert not broken_links, "\n".join(broken_links)
