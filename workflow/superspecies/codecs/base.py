"""What all codecs share: scikit-learn's estimator conventions over the tile protocol."""

from collections import deque
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from superspecies.codecs.inputs import as_fields, checked_array, concentrations
from superspecies.codecs.names import require_budget
from superspecies.codecs.protocol import Ambient
from superspecies.codecs.tiles import from_tiles, stored_ambient, to_tiles
from superspecies.errors import InputError
from superspecies.kernels.layout import LANES, Array, Indices, aligned_zeros
from superspecies.tracers.loading import load_tracers
from superspecies.tracers.tracer_set import PHASES, TracerSet

_SETTINGS: dict[str, tuple[type, float, float]] = {
    "starts": (Integral, 1, 1000),
    "samples": (Integral, 10, 2_000_000),
    "max_iter": (Integral, 1, 1_000_000),
    "max_epochs": (Integral, 1, 100_000),
    "random_state": (Integral, 0, 2**31),
    "tol": (Real, 0, 1),
    "persistence": (Real, 0, 1),
}


class Part(NamedTuple):
    """A class, or one phase of it: the tracers that are compressed together."""

    name: str
    class_number: int
    tracers: Indices


class Guarantees(NamedTuple):
    conserves_class_mass: bool
    conserves_phase: bool
    non_negative: bool
    exact_without_wind: bool


class Codec(TransformerMixin, BaseEstimator):
    """Maps tracers to fewer superspecies and back. Concentrations are in µg/m³, tracers last.

    `tracers` is a TracerSet, a preset or a YAML path. `advected` is the number of superspecies in
    all; None gives the method's usual number.
    """

    family: ClassVar[str]
    guarantees: ClassVar[Guarantees]
    by_phase: ClassVar[bool] = False
    remembers: ClassVar[bool] = False
    needs_temperature: ClassVar[bool] = False
    # Learned arrays, which a codec file holds: name → (dimensions, description).
    stored: ClassVar[dict[str, tuple[tuple[str, ...], str]]] = {
        "code_part_": (("superspecies",), "the part (class, or class and phase) that it carries")
    }

    code_part_: Indices

    def __init__(self, tracers: TracerSet | str = "lotos-euros", advected: int | None = None):
        self.tracers = tracers
        self.advected = advected

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.input_tags.allow_nan = True
        return tags

    def _learn(self, fields: Iterator[Array]) -> None:
        """Set the `stored` arrays from fields shaped (z, y, x, tracer), zero where masked."""
        raise NotImplementedError

    def _prepare(self) -> None:
        """Derive what the kernels need from the `stored` arrays."""

    def compress(self, x: Array, h: Array, ambient: Ambient) -> None:
        raise NotImplementedError

    def decompress(self, h: Array, x: Array, ambient: Ambient) -> None:
        raise NotImplementedError

    def fit(self, X: Any, y: None = None) -> Self:
        """Fit to an array, an xarray Dataset or an Archive, in one pass, skipping masked cells."""
        self._check_settings()
        self._set_tracers(X)
        self.training_times_: list[str] | None = getattr(X, "times", None)
        self.training_origin_: str = getattr(X, "origin", "unknown")
        self.training_variables_: list | None = getattr(X, "host_variables", None)
        self.n_samples_ = 0
        fields = self._training_fields(X)
        self._learn(fields)
        if X is not None and not hasattr(X, "fields"):
            deque(fields, maxlen=0)  # an array is checked even by a codec that learns nothing
        self._finish()
        return self

    def _check_settings(self) -> None:
        for name, (kind, least, greatest) in _SETTINGS.items():
            value = getattr(self, name, least)
            if not isinstance(value, kind) or not least <= value <= greatest:  # type: ignore[operator]
                what = "a whole number" if kind is Integral else "a number"
                raise InputError(
                    f"{name} must be {what} from {least} to {greatest:,}, not {value!r}"
                )

    def _training_fields(self, data: Any) -> Iterator[Array]:
        any_mass = False
        for field in as_fields(data, self.tracers_):
            masked = np.isnan(field.values[..., 0])
            values = np.nan_to_num(field.values) if masked.any() else field.values
            self.n_samples_ += int((~masked).sum())
            any_mass = any_mass or bool(values.any())
            yield values
        if not any_mass:
            raise InputError("there is nothing to fit: every sample is masked or empty")

    def restore(self, learned: dict[str, Any]) -> Self:
        """Become a fitted codec, from its `stored` arrays and its record of training."""
        self._set_tracers(None)
        for name, value in learned.items():
            setattr(self, name, value)
        self._finish()
        return self

    def _set_tracers(self, data: Any) -> None:
        tracers = self.tracers
        if not isinstance(tracers, TracerSet):
            found = data.tracers if hasattr(data, "fields") else None
            tracers = load_tracers(tracers, getattr(data, "data_vars", ()))
            tracers = found if found is not None and found.name == tracers.name else tracers
        self.tracers_, self.n_features_in_ = tracers, len(tracers)
        candidates = [
            Part(f"{name} {phase}" if phase else name, number, tracers.select(name, phase))
            for number, name in enumerate(tracers.class_names)
            for phase in (PHASES if self.by_phase else [None])
        ]
        self.parts_ = [part for part in candidates if len(part.tracers)]

    def _finish(self) -> None:
        for name in self.stored:
            if not np.isfinite(getattr(self, name)).all():
                raise InputError(f"{self.family}: {name} is not finite")
        # A part of -1 is no part, and picks the -1 at the end.
        self.code_class_ = np.array([*(p.class_number for p in self.parts_), -1])[self.code_part_]
        self.advected_ = len(self.code_part_)
        self._prepare()

    def _equal_shares(self, usual_per_part: int) -> Indices:
        """`code_part_` when all parts get as many superspecies, or else one per tracer."""
        per_part = usual_per_part
        if self.advected is not None:
            require_budget(self.family, self.advected, len(self.parts_))
            per_part = self.advected // len(self.parts_)
        counts = [min(per_part, len(part.tracers)) for part in self.parts_]
        return np.repeat(np.arange(len(counts)), counts)

    @property
    def name(self) -> str:
        return self.family if self.advected is None else f"{self.family}-{self.advected}"

    def get_feature_names_out(self, input_features: None = None) -> np.ndarray:
        check_is_fitted(self, "advected_")
        names = [*(part.name.replace(" ", "_") for part in self.parts_), "TOA"]
        rank = [np.count_nonzero(self.code_part_[:i] == p) for i, p in enumerate(self.code_part_)]
        pairs = zip(self.code_part_, rank, strict=True)
        return np.array([f"{names[part]}_{i + 1}" for part, i in pairs], dtype=object)

    def transform(self, X: Any) -> Array:
        """Compress. A masked sample gives NaN."""
        check_is_fitted(self, "advected_")
        values = concentrations(X, self.tracers_)
        count = values[..., 0].size
        x = to_tiles(values.reshape(count, -1))
        h = aligned_zeros(len(x), self.advected_, LANES)
        self.compress(x, h, stored_ambient(count, None, 0.0))
        return _like(from_tiles(h, count), values)

    def inverse_transform(
        self,
        X: ArrayLike,
        *,
        previous: Any = None,
        outflow_fraction: ArrayLike = 0.0,
        temperature_k: ArrayLike | None = None,
    ) -> Array:
        """Decompress.

        Codecs that remember use `previous`, the cells' tracers before advection, and the fraction
        of each cell's air that left. Without it they know only what they learned in training.
        """
        check_is_fitted(self, "advected_")
        if self.needs_temperature and temperature_k is None:
            raise InputError(f"{self.family} re-partitions, and so needs the temperature")
        codes = checked_array(X, self.advected_, "superspecies")
        cells, count = codes.shape[:-1], codes[..., 0].size
        h = to_tiles(codes.reshape(count, -1))
        x = aligned_zeros(len(h), self.n_features_in_, LANES)
        if previous is not None:
            earlier = concentrations(previous, self.tracers_)
            if earlier.shape[:-1] != cells:
                raise InputError(f"previous holds {earlier.shape[:-1]} cells, not {cells}")
            x = to_tiles(np.nan_to_num(earlier).reshape(count, -1))
        if temperature_k is not None:
            temperature_k = np.broadcast_to(temperature_k, cells)
        outflow = np.broadcast_to(outflow_fraction, cells)
        self.decompress(h, x, stored_ambient(count, temperature_k, outflow))
        return _like(from_tiles(x, count), codes)


def _like(samples: Array, source: Array) -> Array:
    """Samples in the shape of their source, and masked where it is."""
    shaped = samples.reshape(*source.shape[:-1], -1)
    shaped[np.isnan(source[..., 0])] = np.nan
    return shaped
