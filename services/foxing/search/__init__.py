"""Search that gets back what OCR errors hide, and the risk that a term is missed."""
