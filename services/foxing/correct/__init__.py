"""The correct service: repairs OCR errors, and lists each change."""
