"""Prints text as pages whose ground truth is exact."""
