"""Where the packaged extract is and what it covers. Cheap to import."""

from pathlib import Path

from superspecies.errors import InputError

DATA_FILES = "europe.nc"
EXTRACT = Path(__file__).with_name(DATA_FILES)
BOUNDS = {"west": -30.0, "east": 50.0, "south": 25.0, "north": 75.0}
CELLS_PER_DEGREE = 10


def require_inside(west: float, east: float, south: float, north: float) -> None:
    """Refuse a domain, given by its outer edges in degrees, that the extract does not cover."""
    rounding = 1e-9
    if not (
        BOUNDS["west"] - rounding <= west < east <= BOUNDS["east"] + rounding
        and BOUNDS["south"] - rounding <= south < north <= BOUNDS["north"] + rounding
    ):
        covered = ", ".join(f"{side} {degrees:g}" for side, degrees in BOUNDS.items())
        raise InputError(
            f"the domain (west {west:g}, east {east:g}, south {south:g}, north {north:g}) "
            f"is not inside the built-in geography ({covered})"
        )
