"""The data and the settings that make the shipped entity model."""
