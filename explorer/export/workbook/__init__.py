"""The whole calculation as an Excel workbook, with one module for each sheet. Start at `writer.py`."""
