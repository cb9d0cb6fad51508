"""Applies a degradation's effects to a page."""

import functools
import zlib

import numpy as np

from foxing.degrade.sheet import Damage, Grey, Sheet
from foxing.errors import WrongCall
from foxing.runtime.plugins import build_plugin, plugin_fingerprint
from foxing.v1.degrade_pb2 import Degradation, Effect

MAX_EFFECTS = 32


def degrade(pixels: Grey, dpi: float, degradation: Degradation) -> Sheet:
    """Chance is seeded by the seed, the pixels and the effect, and so by nothing of the run."""
    pixels = np.ascontiguousarray(pixels)
    sheet, page = Sheet.measured(pixels, dpi), zlib.crc32(pixels.data)
    kinds = []
    for effect, damage in zip(degradation.effects, damages_of(degradation), strict=True):
        kinds.append(effect.kind)
        if effect.strength:
            key = degradation.seed, page, zlib.crc32(effect.kind.encode()), kinds.count(effect.kind)
            sheet = damage(sheet, effect.strength, np.random.default_rng(key))
    return sheet


def damages_of(degradation: Degradation) -> list[Damage]:
    """Raises `WrongCall` for an unknown kind, a wrong option or a strength out of range."""
    if len(degradation.effects) > MAX_EFFECTS:
        raise WrongCall(f"A condition has at most {MAX_EFFECTS} effects.")
    return list(map(_damage_of, degradation.effects))


def fingerprint(degradation: Degradation) -> str:
    """Sums up the plug-ins that make its effects."""
    return " ".join(
        plugin_fingerprint("degradation", effect.kind, dict(effect.options))
        for effect in degradation.effects
    )


def _damage_of(effect: Effect) -> Damage:
    damage = _built(effect.kind, tuple(sorted(effect.options.items())))
    if not 0 <= effect.strength <= damage.strongest:
        raise WrongCall(
            f"The strength of {effect.kind} is from 0 to {damage.strongest:g}, "
            f"not {effect.strength:g}."
        )
    return damage


@functools.lru_cache
def _built(kind: str, options: tuple[tuple[str, str], ...]) -> Damage:
    damage: Damage = build_plugin("degradation", kind, dict(options))[0]
    return damage
