"""The Evaluate page: test the tree or the rule set on unseen cases."""

from explorer.ui.common.top_bar import render_presentation_buttons
from explorer.ui.common.widgets import render_tabs
from explorer.ui.evaluate import comparison_tabs, experiments_tab, regions_tab, results_tabs
from explorer.ui.session.context import get_session

session = get_session()
render_presentation_buttons(session)
if plan := results_tabs.render_plan_form(session):
    key, tab = render_tabs(session, "evaluation")
    with tab:
        if key == "results":
            results_tabs.render_results(session, plan)
        elif key == "experiments":
            experiments_tab.render_experiments(session, plan)
        elif key == "compare":
            comparison_tabs.render_comparison(session, plan)
        else:
            regions_tab.render_decision_regions(session)
