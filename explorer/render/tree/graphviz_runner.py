"""Runs the Graphviz that is bundled with pygraphviz."""

import threading

import pygraphviz

# Graphviz has global state: concurrent calls can corrupt each other or abort the process.
_GRAPHVIZ_LOCK = threading.Lock()


def run_graphviz(dot: str, format: str) -> bytes:
    with _GRAPHVIZ_LOCK:
        graph = pygraphviz.AGraph(string=dot)
        try:
            return bytes(graph.draw(format=format, prog="dot"))
        finally:
            graph.close()
