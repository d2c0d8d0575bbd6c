"""Walcek's scheme as a plain scalar loop, one tracer and one line at a time, like LOTOS-EUROS.

It is the oracle for the vector kernel, with which it shares no code, and the baseline for speed.
"""

import numba
import numpy as np


@numba.njit
def clip(value, a, b):
    return min(max(value, min(a, b)), max(a, b))


@numba.njit
def face_value(donor, downwind, upwind, downwind_extreme, upwind_extreme, courant):
    if downwind_extreme:
        steepening = 1.75 - 0.45 * courant
    elif upwind_extreme:
        steepening = max(1.5, 1.2 + 0.6 * courant)
    else:
        steepening = 1.0
    estimate = donor + steepening * (1 - courant) * (downwind - upwind) / 4
    return clip(estimate, donor, downwind)


@numba.njit(error_model="numpy")
def sweep(field, air, initial_air, flux, inflow):
    """Sweep along the last axis of one tracer's field. Cells are 1..n; face i is above cell i."""
    n = field.shape[2]
    q, extreme, moved = np.full(n + 2, inflow), np.zeros(n + 2, np.bool_), np.zeros(n + 1)
    m, u = np.zeros(n + 1), np.zeros(n + 1)
    outflow = 0.0
    for a in range(field.shape[0]):
        for b in range(field.shape[1]):
            u[0] = flux[a, b, 0]
            for i in range(1, n + 1):
                q[i], m[i], u[i] = field[a, b, i - 1], air[a, b, i - 1], flux[a, b, i]
            for i in range(1, n + 1):
                extreme[i] = (q[i - 1] - q[i]) * (q[i] - q[i + 1]) <= 0
            moved[0], moved[n] = u[0] * inflow, u[n] * inflow
            for i in range(1, n + 1):
                if u[i] >= 0 and u[i - 1] < 0:
                    moved[i] = u[i] * q[i]
                elif u[i] >= 0:
                    held, after = q[i] * m[i] + moved[i - 1], m[i] + u[i - 1] - u[i]
                    c = u[i] / initial_air[a, b, i - 1]
                    face = face_value(q[i], q[i + 1], q[i - 1], extreme[i + 1], extreme[i - 1], c)
                    source = q[i - 1] if u[i - 1] > 0 else q[i]
                    field[a, b, i - 1] = clip((held - u[i] * face) / after, q[i], source)
                    moved[i] = held - field[a, b, i - 1] * after
            for i in range(n, 0, -1):
                held, after = q[i] * m[i] - moved[i], m[i] + u[i - 1] - u[i]
                if u[i - 1] < 0:
                    face, source = q[i], q[i]
                    if u[i] < 0:
                        c = -u[i - 1] / initial_air[a, b, i - 1]
                        face = face_value(
                            q[i], q[i - 1], q[i + 1], extreme[i - 1], extreme[i + 1], c
                        )
                        source = q[i + 1]
                    field[a, b, i - 1] = clip((held + u[i - 1] * face) / after, q[i], source)
                    moved[i - 1] = field[a, b, i - 1] * after - held
                elif u[i] < 0:
                    source = q[i - 1] if u[i - 1] > 0 else q[i]
                    low, high = min(q[i], q[i + 1], source), max(q[i], q[i + 1], source)
                    field[a, b, i - 1] = clip((held + moved[i - 1]) / after, low, high)
            outflow += moved[n] - moved[0]
    return outflow


def advect_by_tracer(fields, air, flux_x, flux_y, flux_z, inflow=0.0):
    """One step on `fields`, shaped (tracer, z, y, x), in place. Returns air and net outflow."""
    inflow = np.broadcast_to(np.asarray(inflow, float), len(fields))
    outflow, current = np.zeros(len(fields)), air
    for axis, flux in ((2, flux_x), (1, flux_y), (0, flux_z)):
        shared = [np.moveaxis(array, axis, -1) for array in (current, air, flux)]
        for tracer, field in enumerate(fields):
            outflow[tracer] += sweep(np.moveaxis(field, axis, -1), *shared, inflow[tracer])
        current = current - np.diff(flux, axis=axis)
    return current, outflow
