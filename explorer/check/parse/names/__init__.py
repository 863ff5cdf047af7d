"""Resolution of a raw tree's names to the dataset's attributes, values and classes."""
