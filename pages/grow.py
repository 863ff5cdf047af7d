"""The Grow page: step through the growing of the tree."""

from explorer.ui.common.components import render_frame_part
from explorer.ui.grow.controls import render_toolbar
from explorer.ui.grow.player import GrowPlayer
from explorer.ui.session.context import get_session

session = get_session()
session.player = player = GrowPlayer(session)
render_toolbar(session, player)
render_frame_part("grow", player, fills_window=True)
