"""Moving the tracers onto a new hour's layers, by the air that old and new layers share."""

from superspecies.kernels.compiling import inlined
from superspecies.kernels.lanes import maximum, minimum, rows, splat
from superspecies.kernels.layout import LANES, Array, aligned_zeros
from superspecies.model.layers import LAYERS, Layers
from superspecies.model.tiling import tiled


def prepare_remapping(old: Layers, new: Layers) -> tuple[Array, Array]:
    """Tiles of the air below each old and new layer edge, and scratch for weights and a column."""
    edges = tiled([old.air_below_kg_m2, new.air_below_kg_m2])
    return edges, aligned_zeros(LAYERS + 1, LAYERS, LANES)


@inlined
def remap(q: Array, local: int, block: int, edges: Array, scratch: Array) -> None:
    count, x = q.shape[2], rows(q, local)
    weights, column = rows(scratch), rows(scratch, LAYERS)
    for new in range(LAYERS):
        bottom, top = rows(edges, block, new)[1], rows(edges, block, new + 1)[1]
        for old in range(LAYERS):
            low, high = rows(edges, block, old)[0], rows(edges, block, old + 1)[0]
            shared = maximum(minimum(high, top) - maximum(low, bottom), 0.0)
            weights[new * LAYERS + old] = shared / (top - bottom)
    for tracer in range(count):
        for old in range(LAYERS):
            column[old] = x[old * count + tracer]
        for new in range(LAYERS):
            value = splat(0.0)
            for old in range(LAYERS):
                value += weights[new * LAYERS + old] * column[old]
            x[new * count + tracer] = value
