"""A five-layer autoencoder (input, tanh, ReLU code, tanh, ReLU output) and its training."""

from itertools import pairwise

import numpy as np

from superspecies.kernels.layout import Array

Layer = tuple[Array, Array]  # weights (inputs, outputs) and biases
CODE_LAYER, OUTPUT_LAYER = 1, 3
DROPOUT = 0.1
BATCH = 256
LEARNING_RATE = 3e-3
PATIENCE_EPOCHS = 8
VALIDATION_SHARE = 0.1
STARTS = 3  # on heavy-tailed data, one start's error can be twice another's


def apply_layers(values: Array, layers: list[Layer]) -> Array:
    """Run the encoder's two layers, or the decoder's, on (sample, input)."""
    (hidden, hidden_bias), (output, output_bias) = layers
    return np.maximum(np.tanh(values @ hidden + hidden_bias) @ output + output_bias, 0)


def loss_and_gradients(
    layers: list[Layer], batch: Array, keep: list[Array | float]
) -> tuple[float, list[Layer]]:
    """Mean squared error, and its gradients. `keep` scales each layer's input, for dropout.

    The error is taken before the output's ReLU, which can only lessen it. Behind the ReLU, an
    output that fell below zero everywhere would get no gradient, and stay empty for good.
    """
    inputs, outputs, values = [], [], batch
    for number, (weights, bias) in enumerate(layers):
        inputs.append(values * keep[number])
        values = inputs[-1] @ weights + bias
        if number != OUTPUT_LAYER:
            values = np.maximum(values, 0) if number == CODE_LAYER else np.tanh(values)
        outputs.append(values)
    error = values - batch
    slope, gradients = 2 * error / error.size, []
    for number in reversed(range(len(layers))):
        if number != OUTPUT_LAYER:
            slope *= outputs[number] > 0 if number == CODE_LAYER else 1 - outputs[number] ** 2
        gradients.append((inputs[number].T @ slope, slope.sum(axis=0)))
        slope = slope @ layers[number][0].T * keep[number]
    return float(np.mean(error**2)), gradients[::-1]


def _dropout(layers: list[Layer], count: int, rng: np.random.Generator) -> list[Array | float]:
    return [
        1.0
        if number == CODE_LAYER + 1
        else (rng.random((count, len(weights))) >= DROPOUT) / (1 - DROPOUT)
        for number, (weights, _) in enumerate(layers)
    ]


def _views(flat: Array, sizes: list[int]) -> list[Layer]:
    """Layers that share the memory of one flat vector, which the optimiser updates at once."""
    layers, used = [], 0
    for inputs, outputs in pairwise(sizes):
        block = flat[used : used + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
        layers.append((block[:-1], block[-1]))
        used += block.size
    return layers


def train(
    data: Array, hidden: int, code: int, max_epochs: int, rng: np.random.Generator
) -> tuple[list[Layer], int]:
    """Adam with early stopping. Returns the layers of the best epoch, and the epochs run."""
    sizes = [data.shape[1], hidden, code, hidden, data.shape[1]]
    flat = np.zeros(sum((a + 1) * b for a, b in pairwise(sizes)))
    layers = _views(flat, sizes)
    for number, (weights, bias) in enumerate(layers):
        weights[:] = rng.uniform(-1, 1, weights.shape) * np.sqrt(6 / sum(weights.shape))
        if number % 2:  # start every ReLU switched on, so that none is dead from the outset
            weights *= 0.3
            bias += 0.1
    data = rng.permutation(data)
    held_out = int(np.ceil(VALIDATION_SHARE * len(data)))
    validation, training = data[:held_out], data[held_out:]

    mean, square, updates = np.zeros_like(flat), np.zeros_like(flat), 0
    best, least_loss, best_epoch, epoch = flat.copy(), np.inf, 0, 0
    while epoch < min(max_epochs, best_epoch + PATIENCE_EPOCHS):
        epoch += 1
        # A small data set is gone through several times an epoch, so that it gets enough updates.
        order = np.resize(rng.permutation(len(training)), max(len(training), 50 * BATCH))
        for first in range(0, len(order) if len(training) else 0, BATCH):
            batch = training[order[first : first + BATCH]]
            _, gradients = loss_and_gradients(layers, batch, _dropout(layers, len(batch), rng))
            gradient = np.concatenate([array.ravel() for layer in gradients for array in layer])
            updates += 1
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            rate = LEARNING_RATE * np.sqrt(1 - 0.999**updates) / (1 - 0.9**updates)
            flat -= rate * mean / (np.sqrt(square) + 1e-12)
        loss, _ = loss_and_gradients(layers, validation, [1.0] * len(layers))
        if loss < least_loss:
            best, least_loss, best_epoch = flat.copy(), loss, epoch
    return _views(best, sizes), epoch


def best_of_starts(
    data: Array, hidden: int, code: int, max_epochs: int, rng: np.random.Generator
) -> tuple[list[Layer], int]:
    """Of several trainings, the one that reproduces `data` best."""

    def squared_error(trained: tuple[list[Layer], int]) -> float:
        restored = apply_layers(apply_layers(data, trained[0][:2]), trained[0][2:])
        return float(np.mean((restored - data) ** 2))

    return min(
        (train(data, hidden, code, max_epochs, rng) for _ in range(STARTS)), key=squared_error
    )
