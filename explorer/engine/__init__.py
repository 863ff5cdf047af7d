"""The C4.5 algorithm: builds a Tree from a Dataset and Settings.

Reading order: grow (the main loop); in splits/, impurity, gain, nominal, numeric and choose; route (partitioning the
cases); collapse; prune/; predict. `learn_model` runs them all. kernel/ is not needed to follow the algorithm.
"""
