"""Writes the output folder: texts, XML, item list, summary and HTML report."""
