"""Expanding the Attribute tab to the whole calculation, and copying it."""

READ_CLIPBOARD = """async (type) => (await (await navigator.clipboard.read())[0].getType(type)).text()"""
TABLE = b'kind,class\n=1+1,@yes\n=1+1,@yes\n<b>x</b>,no\n<b>x</b>,no\n"""=2""",no\n"""=2""",no\n'


def test_the_calculation_stays_open_while_stepping_and_is_copied_as_a_table(open_app):
    app = open_app()
    app.page.context.grant_permissions(["clipboard-read"])
    app.upload_and_use_table("labels.csv", TABLE)
    app.go_to_page("Grow")
    app.press_keys("Home", "ArrowRight")
    app.page.get_by_role("button", name="Show the whole calculation").dblclick()
    app.assert_text_visible("The calculation at node 1")
    app.page.get_by_role("button", name="Copy", exact=True).click()
    app.assert_text_visible("Copied")

    text, html = (app.page.evaluate(READ_CLIPBOARD, f"text/{kind}") for kind in ("plain", "html"))
    rows = [line.split("\t") for line in text.splitlines()]
    assert rows[1][:5] == ["Attribute", "Value", "Case count", "\N{WORD JOINER}@yes", "no"]
    assert rows[2][:6] == ["Total", "", "6", "2", "4", "0.918"]
    assert {row[1] for row in rows[4:7]} == {"\N{WORD JOINER}=1+1", "<b>x</b>", '\N{WORD JOINER}"=2"'}
    assert html.count("<tr>") == 6
    assert ">\N{WORD JOINER}=1+1</td>" in html
    assert "&lt;b&gt;x&lt;/b&gt;" in html

    app.press_keys("ArrowRight")
    app.assert_text_visible("The calculation at node 1.1")
    app.reload_page()
    app.assert_text_visible("The calculation at node 1.1")
    app.click_target("Back to the scores")
    assert not app.page.locator(".calculation").count()
