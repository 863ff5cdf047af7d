"""Engine results as plain text and LaTeX: steps, reasons and worked arithmetic."""
