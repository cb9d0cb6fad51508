"""Gradient descent that gets the most from few steps, since it runs on one core."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

#: Hears each step's number and loss.
Watch = Callable[[int, float], object]


class Descent:
    """Muon (orthogonalised momentum) for the hidden layers' kernels, and Adam for the rest.

    PyTorch's own Muon takes matrices only and works in bfloat16, which most processors emulate.
    """

    def __init__(self, network: nn.Module, rate: float, decay: float, head_rate: float = 0) -> None:
        self.network, self._rate, self._decay = network, rate, decay
        self._head_boost = head_rate / rate or 1
        self._all = list(network.parameters())
        self._momenta = {
            weights: torch.zeros_like(weights)
            for name, weights in network.named_parameters()
            if weights.ndim == 4 and weights.shape[1] > 1 and not name.startswith("head")
        }
        head = set(network.get_submodule("head").parameters())
        rest = [weights for weights in self._all if weights not in self._momenta]
        groups = [{"params": [w for w in rest if (w in head) == own]} for own in (False, True)]
        self._adam = torch.optim.Adam(groups, rate, betas=(0.9, 0.98), fused=True)

    def step(self, loss: Tensor, progress: float) -> None:
        """The rate warms up, holds, and falls to nothing as `progress` goes from 0 to 1."""
        rate = self._rate * max(min(0.05 + progress / 0.01, 1, (1 - progress) / 0.7), 0.01)
        loss.backward()
        nn.utils.clip_grad_norm_(self._all, 1)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.param_groups[1]["lr"] = rate * self._head_boost
        self._adam.step()
        with torch.no_grad():
            for weights, momentum in self._momenta.items():
                assert weights.grad is not None
                momentum.lerp_(weights.grad, 0.08)
                update = _orthogonalise(weights.grad.lerp(momentum, 0.92).flatten(1))
                weights.mul_(1 - rate * self._decay)
                weights.sub_(
                    update.view(weights.shape), alpha=rate * 0.2 * max(update.shape) ** 0.5
                )
        for weights in self._all:
            weights.grad = None


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that bring all its singular values near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T).T.contiguous()
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        mix = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, mix, matrix, beta=3.4445)
    return matrix
