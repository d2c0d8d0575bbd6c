"""Approach 3 of Sturm et al. (2023): one non-negative autoencoder per class."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from superspecies.codecs.base import Codec, Guarantees
from superspecies.codecs.network import Layer, apply_layers, best_of_starts
from superspecies.codecs.protocol import Ambient
from superspecies.codecs.sampling import PrioritySample
from superspecies.kernels.layout import LANES, Array
from superspecies.tracers.tracer_set import TracerSet

_LAYERS = {
    "encoder": ("tracer", "hidden"),
    "code": ("hidden", "superspecies"),
    "decoder": ("superspecies", "hidden"),
    "output": ("hidden", "tracer"),
}
# Inputs are scaled so that this quantile is 1, which keeps tanh from saturating on plumes.
SCALE_QUANTILE = 0.9999


class Autoencoder(Codec):
    """Each hidden layer is as wide as the class. Weights are stored as blocks, for µg/m³."""

    family = "autoencoder"
    guarantees = Guarantees(False, False, True, False)
    stored: ClassVar = (
        Codec.stored
        | {f"{name}_weights_": (dims, f"{name} layer's weights") for name, dims in _LAYERS.items()}
        | {f"{name}_bias_": (dims[1:], f"{name} layer's bias") for name, dims in _LAYERS.items()}
        | {"n_iter_": (("part",), "epochs of training")}
    )

    def __init__(
        self,
        tracers: TracerSet | str = "lotos-euros",
        advected: int | None = None,
        *,
        samples: int = 50_000,
        max_epochs: int = 100,
        random_state: int = 1,
    ):
        super().__init__(tracers, advected)
        self.samples = samples
        self.max_epochs = max_epochs
        self.random_state = random_state

    def _learn(self, fields: Iterator[Array]) -> None:
        self.code_part_ = self._equal_shares(usual_per_part=3)
        rng = np.random.default_rng(self.random_state)
        sample = PrioritySample(self.samples, rng)
        for values in fields:
            sample.add(values, values.any(axis=-1).astype(float))
        cells, _ = sample.result()

        sizes = dict.fromkeys(("tracer", "hidden"), self.n_features_in_)
        sizes["superspecies"] = len(self.code_part_)
        for name, (inputs, outputs) in _LAYERS.items():
            setattr(self, f"{name}_weights_", np.zeros((sizes[inputs], sizes[outputs])))
            setattr(self, f"{name}_bias_", np.zeros(sizes[outputs]))
        self.n_iter_ = np.zeros(len(self.parts_), int)
        for number, part in enumerate(self.parts_):
            data, codes = cells[:, part.tracers], np.flatnonzero(self.code_part_ == number)
            scale = np.quantile(data.max(axis=1), SCALE_QUANTILE)
            if scale < 1e-100:
                continue  # a class absent from training comes back empty
            layers, self.n_iter_[number] = best_of_starts(
                data / scale, len(part.tracers), len(codes), self.max_epochs, rng
            )
            own = {"tracer": part.tracers, "hidden": part.tracers, "superspecies": codes}
            for (name, (inputs, outputs)), (weights, bias) in zip(
                _LAYERS.items(), layers, strict=True
            ):
                # ReLU commutes with scaling, so tracers and superspecies can both be in µg/m³.
                from_units, to_units = (1, scale) if inputs == "hidden" else (scale, 1)
                block = np.ix_(own[inputs], own[outputs])
                getattr(self, f"{name}_weights_")[block] = weights * to_units / from_units
                getattr(self, f"{name}_bias_")[own[outputs]] = bias * to_units

    def _prepare(self) -> None:
        self._layers: list[Layer] = [
            (getattr(self, f"{name}_weights_"), getattr(self, f"{name}_bias_")) for name in _LAYERS
        ]

    def compress(self, x: Array, h: Array, ambient: Ambient) -> None:
        _apply(x, h, self._layers[:2], ambient)

    def decompress(self, h: Array, x: Array, ambient: Ambient) -> None:
        _apply(h, x, self._layers[2:], ambient)


def _apply(source: Array, target: Array, layers: list[Layer], ambient: Ambient) -> None:
    inputs, outputs = len(layers[0][0]), len(layers[1][1])
    density = ambient.density_kg_m3[:, None]
    samples = (source[:, :inputs] * density).transpose(0, 2, 1).reshape(-1, inputs)
    result = apply_layers(samples, layers).reshape(-1, LANES, outputs)
    target[:, :outputs] = result.transpose(0, 2, 1) / density
