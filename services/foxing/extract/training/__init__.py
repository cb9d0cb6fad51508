"""Trains entity models. All but the feature CRF need PyTorch."""
