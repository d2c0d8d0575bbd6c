"""Scores of a codec on stored output, through the same kernels that a coupled run calls."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from superspecies.analysis.error_sums import ErrorSums, percent_of
from superspecies.analysis.replay import WINDS, replay
from superspecies.archive.reader import Archive
from superspecies.codecs.base import Codec
from superspecies.codecs.fractions import particle_fractions, repartitioned
from superspecies.codecs.sampling import PrioritySample
from superspecies.codecs.tiles import from_tiles, stored_ambient, to_tiles
from superspecies.errors import InputError
from superspecies.kernels.layout import LANES, Array, aligned_zeros

DRIFT_TRIPS = 1000
DRIFT_CELLS = 512
NEGLIGIBLE_UG_M3 = 1e-8
BATCH_CELLS = 2048  # small enough to stay in cache


def round_trip(codec: Codec, samples: Array, temperature_k: Array | None, trips: int = 1) -> Array:
    """Compress and decompress (sample, tracer). Negatives are zeroed between trips.

    A codec that remembers is made to forget: with its memory it would be exact by construction.
    """
    x, ambient = to_tiles(samples), stored_ambient(len(samples), temperature_k, 0.0)
    h = aligned_zeros(len(x), codec.advected_, LANES)
    for _ in range(trips):
        np.clip(x, 0, 1e100, out=x)  # the cap keeps a codec that runs away finite
        codec.compress(x, h, ambient)
        if codec.remembers:
            x[:] = 0
        codec.decompress(h, x, ambient)
    return from_tiles(x, len(samples))


def _batches(archive: Archive) -> Iterator[tuple[Array, Array]]:
    """Unmasked samples, and their temperature or NaN."""
    for field in archive.fields():
        samples = field.values.reshape(-1, field.values.shape[-1])
        known = field.temperature_k
        temperature_k = np.full(len(samples), np.nan) if known is None else known.ravel()
        for first in range(0, len(samples), BATCH_CELLS):
            batch = slice(first, first + BATCH_CELLS)
            unmasked = ~np.isnan(samples[batch, 0])
            if unmasked.all():
                yield samples[batch], temperature_k[batch]
            elif unmasked.any():
                yield samples[batch][unmasked], temperature_k[batch][unmasked]


def _negative_percent(codec: Codec, archive: Archive, bias: Array) -> Array:
    """Per class, the share of values below −1e-8 µg/m³, and below minus the class's |bias|."""
    tracers = codec.tracers_
    shares = np.zeros((2, len(bias)))
    if not codec.guarantees.non_negative:
        limits = -np.maximum(NEGLIGIBLE_UG_M3, [0 * bias, abs(bias)])[:, None, tracers.tracer_class]
        counts, cells = np.zeros((2, len(tracers))), 0
        for samples, temperature_k in _batches(archive):
            counts += (round_trip(codec, samples, temperature_k) < limits).sum(axis=1)
            cells += len(samples)
        for number, name in enumerate(tracers.class_names):
            shares[:, number] = 100 * counts[:, tracers.select(name)].mean(axis=1) / cells
    shares[:, -2:] = np.nan  # TOA and TOM are sums, not tracers
    return shares


def _replayed(codec: Codec, archive: Archive) -> ErrorSums:
    """Over a few times spread through the period, each in another wind."""
    sums = ErrorSums(codec.tracers_)
    every = max(1, len(archive.catalogue.entries) // len(WINDS) - 1)  # less one, to vary the hour
    surfaces = (field for field in archive.fields(every) if field.first_level == 0)
    for wind, field in zip(WINDS, surfaces, strict=False):
        sums.add(*replay(codec, field, wind))
    return sums


def score_offline(codec: Codec, archive: Archive) -> pd.DataFrame:
    """One row per class, TOA and TOM, in µg/m³. docs/own-model.md describes the columns."""
    if codec.needs_temperature and not archive.has_temperature:
        raise InputError(f"{codec.name} needs the temperature, which these files do not hold")
    tracers = codec.tracers_
    replayed = _replayed(codec, archive)
    trip, settled, drift = (ErrorSums(tracers) for _ in range(3))
    drifters = PrioritySample(DRIFT_CELLS, np.random.default_rng(0))
    for samples, temperature_k in _batches(archive):
        restored = round_trip(codec, samples, temperature_k)
        trip.add(samples, restored)
        fractions = particle_fractions(samples, tracers)
        settled.add(*(repartitioned(x, fractions, tracers) for x in (samples, restored.clip(0))))
        drifters.add(np.c_[samples, temperature_k], np.ones(len(samples)))
    if not trip.samples:
        raise InputError("there is nothing to score: every sample is masked")
    cells, _ = drifters.result()
    drift.add(cells[:, :-1], round_trip(codec, cells[:, :-1], cells[:, -1], DRIFT_TRIPS))
    negative, significant = _negative_percent(codec, archive, trip.bias)
    return pd.DataFrame(
        {
            "quantity": trip.quantities,
            "mean": trip.mean,
            "rmse": trip.rmse,
            "bias": trip.bias,
            "nrmse_percent": percent_of(trip.rmse, trip.mean),
            "nmb_percent": percent_of(trip.bias, trip.mean),
            "repartitioned_rmse": settled.rmse,
            "replay_rmse": replayed.rmse,
            "replay_bias": replayed.bias,
            "replay_nrmse_percent": percent_of(replayed.rmse, replayed.mean),
            "drift_nrmse_percent": percent_of(drift.rmse, drift.mean),
            "negative_percent": negative,
            "significantly_negative_percent": significant,
            "codec": codec.name,
            "advected": codec.advected_,
            "samples": trip.samples,
            "origin": archive.origin,
        }
    )
