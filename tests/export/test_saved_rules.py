"""The Rules page in a static page."""

import base64
import gzip
import json
import re

from explorer.engine.learn import learn_model
from explorer.export.static_page import extent
from explorer.export.static_page.page import render_static_page
from explorer.state.view import View
from tests.support.tables import C45, ID3, build_dataset, load_dataset


def read_payload(page):
    return json.loads(gzip.decompress(base64.b64decode(re.search(r'id="data">([^<]*)', page)[1])))


def join_rule_screens(page):
    payload = read_payload(page)
    entries = [entry for part in payload["pages"]["rules"]["parts"].values() for entry in part["entries"].values()]
    indices = {index for entry in entries for index in entry["fragments"] if isinstance(index, int)}
    return "".join(payload["fragments"][index] for index in sorted(indices))


def test_rules_without_rows_hide_the_values_and_thresholds_of_pruned_tests():
    data = build_dataset(
        list("aaaaaaab" + "bbbbbbba"),
        group=list("x" * 8 + "y" * 8),
        name=["Ann"] * 7 + ["Bob"] * 3 + ["Ann"] * 6,
        pay=[1234] * 15 + [5678],
    )
    model = learn_model(data, ID3.replace(prune="pep"))
    assert (len(model.grow_result.collapsed.leaves), len(model.tree.leaves)) == (4, 2)
    redacted, complete = (join_rule_screens(render_static_page(model, View(), "", rows)) for rows in (False, True))
    secrets = "Ann", "Bob", "3456", "1234", "5678"
    assert [secret for secret in secrets if secret in complete] == list(secrets)
    assert [secret for secret in secrets if secret in redacted] == []
    assert all(text in redacted for text in ("group = x", "name = value 2", "≈3500"))


def test_rules_are_left_out_of_a_large_trees_page_with_a_note(monkeypatch):
    monkeypatch.setattr(extent, "_MAX_RULE_LEAVES", 4)
    page = render_static_page(learn_model(load_dataset("play-tennis"), C45), View(), "", with_rows=False)
    assert list(read_payload(page)["pages"]) == ["grow", "prune"]
    assert "Rules is left out" in page and 'data-page="rules"' not in page
