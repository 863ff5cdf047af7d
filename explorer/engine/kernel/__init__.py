"""Performance infrastructure: memory layout, buffers, resource limits, threading and Numba workarounds."""
