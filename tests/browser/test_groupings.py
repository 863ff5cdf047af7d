"""Value subsets on Grow."""

from playwright.sync_api import expect


def test_a_merge_is_selected_with_keys_and_forced_and_survives_a_reload(open_app):
    app = open_app("?table=credit-g&subsets=1&max-depth=1&step=1&panel=cut&attribute=purpose&cut=0")
    app.assert_text_visible("How to group purpose?", "Each value starts as a group", "Merging stops")
    app.press_keys("]", "]", "]", "[")
    app.assert_text_visible("Merge 2 joins")
    app.reload_page()
    app.assert_text_visible("Merge 2 joins")

    app.click_target("Force purpose in 9 branches")  # 11 values, less two merges
    app.assert_text_visible("You forced a split on purpose in 9 branches")
    app.reload_page()
    app.assert_text_visible("You forced a split on purpose in 9 branches", "Merge 2 joins")
    expect(app.page.get_by_role("button", name="Force purpose")).to_have_count(0)
