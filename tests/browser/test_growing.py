from playwright.sync_api import expect

FRUIT = b"id,size,colour,fruit\n1,1,red,cherry\n2,2,red,cherry\n3,8,red,apple\n4,9,green,apple\n"


def test_the_main_workflow_from_first_step_to_an_upload(open_app):
    app = open_app(is_animated=True)
    app.assert_text_visible("Step 1 of 12", "Split on outlook", "0.110", "1 × 5/13 = 0.385")
    app.press_keys("ArrowRight")
    app.assert_text_visible("Step 2 of 12", "outlook = sunny", "humidity ≤ 77.5")
    app.press_keys("End")
    app.assert_text_visible("Step 12 of 12")
    app.click_target(app.find_tree_node("overcast"))
    app.assert_text_visible("Step 7 of 12", "3.23")

    app.go_to_page("Prune")
    expect(app.page.locator(".node.leaf:not(.pruned)")).to_have_count(7)
    app.toggle_widget("pruning")
    expect(app.page.locator(".node.leaf:not(.pruned)")).to_have_count(5)
    expect(app.page.locator(".node.pruned")).to_have_count(4)

    app.upload_and_use_table("fruit.csv", FRUIT)
    app.assert_text_visible('"id" is ignored')
    app.go_to_page("Grow")
    app.assert_text_visible("Split on size ≤ 2")


def test_arrow_keys_still_step_after_other_controls_were_used(open_app):
    app = open_app()
    app.choose_option("table", "Play tennis")
    app.press_keys("ArrowRight")
    app.assert_text_visible("Step 2 of 8")
    app.click_target("Arithmetic")
    app.press_keys("ArrowRight")
    app.assert_text_visible("Step 3 of 8")
    expect(app.page.locator("pre .on")).to_contain_text("one class")
    app.click_target(app.page.get_by_role("slider", name="Step"))
    step = int(app.page.get_by_role("slider", name="Step").input_value())
    app.press_keys("ArrowLeft")
    app.assert_text_visible(f"Step {step - 1} of 8")


def test_quick_presses_are_all_counted(open_app):
    app = open_app(is_animated=True)
    for _ in range(6):
        app.page.keyboard.press("ArrowRight")
    app.assert_text_visible("outlook = overcast", within=".context")


def test_play_steps_on_until_it_is_paused(open_app):
    app = open_app(is_animated=True)
    app.click_target("Play")
    app.assert_text_visible("humidity ≤ 77.5", within=".context")
    app.page.get_by_role("button", name="Pause").click()
    expect(app.page.get_by_role("button", name="Play")).to_be_visible()


def test_nodes_never_move_between_steps(open_app):
    app = open_app(is_animated=True)
    initial_x = app.find_tree_node("rain").bounding_box()["x"]
    app.press_keys("ArrowRight", "ArrowRight")
    assert app.find_tree_node("rain").bounding_box()["x"] == initial_x


def test_a_losing_attribute_and_any_cut_can_be_inspected(open_app):
    app = open_app(size=(1366, 768))
    app.click_target(app.page.locator(".scores tr", has_text="humidity"))
    app.press_keys("2")
    expect(app.page.get_by_role("heading", name="Where to cut humidity?")).to_be_visible()
    app.click_target(app.page.locator(".chart .target").first)
    app.assert_text_visible("67.5 is not the best")
    app.press_keys("]")
    app.assert_text_visible("72.5 is not the best")
    app.press_keys("4")
    app.assert_text_visible("Calculation for humidity ≤ 72.5")


def test_a_forced_split_holds_on_other_pages_and_can_be_undone(open_app):
    app = open_app()
    app.click_target(app.page.locator(".scores tr", has_text="windy"))
    app.click_target("Force windy")
    app.assert_text_visible("You forced a split on windy", "The algorithm's own has 7 leaves")
    app.go_to_page("Prune")
    expect(app.page.locator(".node.forced")).to_contain_text("windy")
    app.go_to_page("Grow")
    app.click_target("Undo")
    app.assert_text_visible("Split on outlook")


def test_the_tree_can_be_zoomed_dragged_and_fitted(open_app):
    app = open_app(is_animated=True)
    initial_box = app.find_tree_node("outlook").bounding_box()
    app.page.get_by_role("button", name="Zoom in").click()
    assert app.find_tree_node("outlook").bounding_box()["width"] > initial_box["width"]
    app.page.mouse.move(100, 400)
    app.page.mouse.down()
    app.page.mouse.move(300, 450, steps=3)
    app.page.mouse.up()
    assert app.find_tree_node("outlook").bounding_box()["x"] > initial_box["x"] + 100
    app.page.get_by_role("button", name="Fit").click()
    assert app.find_tree_node("outlook").bounding_box() == initial_box


def test_a_breakpoint_jumps_to_the_next_tie(open_app):
    app = open_app("?table=watermelon-2.0")
    app.page.get_by_role("button", name="Jump to").click()
    app.click_target(app.page.get_by_text("Next node with a tie"))
    app.assert_text_visible("纹理 = 清晰", "ties with 脐部 and 触感", "0.458")
