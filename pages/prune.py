"""The Prune page: the finished tree with and without pruning, and each pruning decision."""

from explorer.ui.common.components import render_frame_part
from explorer.ui.prune import controls
from explorer.ui.prune.player import PrunePlayer
from explorer.ui.session.context import get_session

session = get_session()
controls.render_method_bar(session)
session.player = player = PrunePlayer(session)
controls.render_toolbar(session, player)
render_frame_part("prune", player, fills_window=True)
render_frame_part("arithmetic", player)
