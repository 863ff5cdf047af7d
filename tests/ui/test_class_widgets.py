"""The widgets for class weights and the class of interest."""

from explorer.data.table import Roles
from explorer.state.query_parameters import build_all_parameters, parse_link_parameters
from explorer.state.view import View
from tests.ui.test_pages import AppDriver


def test_factors_are_edited_in_the_form_and_dropped_when_the_class_changes():
    app = AppDriver(View("weather"))
    app_test, view = app.app_test, app.session.view

    def run_with_open_menu(key):
        app_test.session_state[key] = True
        return app.open_page("grow")

    run_with_open_menu("settings")
    app_test.selectbox("setting-class_weight").set_value("factors")
    run_with_open_menu("settings")
    next(widget for widget in app_test.number_input if widget.label == "no").set_value(3)
    assert "no 36% of 14" in run_with_open_menu("settings")
    assert view.settings.class_weight == (("no", 3), ("yes", 1))

    run_with_open_menu("view")
    selectbox = next(widget for widget in app_test.selectbox if widget.label == "Class of interest")
    selectbox.set_value(selectbox.options.index("yes"))
    assert "yes 64% of 14" in run_with_open_menu("view")

    view.versus_changes = {"class_weight": (("no", 2.0),)}
    assert parse_link_parameters(build_all_parameters(view))[0].versus_changes == view.versus_changes
    assert "Class weights were dropped" in app.open_page("grow", roles=Roles(target="outlook"))
    assert (view.settings.class_weight, view.versus_changes) == (None, {"class_weight": None})
