"""Which offline codecs and figures a config's data can support, and why the others are skipped."""

import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from superspecies.codecs.names import DEFAULT, split_name
from superspecies.errors import InputError
from superspecies.study.plan import Plan
from superspecies.tracers.loading import load_tracers

if TYPE_CHECKING:
    from superspecies.archive.reader import Archive

PAPER_CODEC = "nmf-phase"
PAPER_RANK = 3  # of plain nmf-pinv


@dataclass
class OfflinePlan:
    """Codecs are given by name."""

    compared: list[str]  # in Tables 2 and 3
    budget_curve: list[str]
    rank_sweep: dict[int, str]  # by superspecies per class
    single: str  # in Table 1
    profiles: list[str]  # the paper's codec, and its published matrices if there are any
    memory: str  # whose groups are drawn
    sites: list[dict]
    skipped: dict[str, str] = field(default_factory=dict)  # what, and why

    @property
    def scored(self) -> list[str]:
        always = [self.single, "nmf-pinv"]
        return sorted({*always, *self.compared, *self.budget_curve, *self.rank_sweep.values()})

    @property
    def fitted(self) -> list[str]:
        return sorted({*self.scored, *self.profiles, self.memory})


def plan_offline(plan: Plan) -> OfflinePlan:
    """For another model's output this reads the files' headers, but no values."""
    if not (source := plan.config["source"]):
        return _as_configured(plan, len(load_tracers("lotos-euros").classes))
    from superspecies.archive.reader import Archive, match_tracers

    tracers = match_tracers(source["tracers"], source["train"]["files"])
    archive = Archive(tracers=tracers, **source["test"])
    offline = _as_configured(plan, len(tracers.classes))
    offline.skipped["Figure 1"] = "it shows the built-in model's chemistry, not this model's"
    # The configured budgets were not chosen for these classes; the default one always suits.
    offline.memory = DEFAULT
    offline.compared = list(dict.fromkeys([*offline.compared, DEFAULT]))
    _drop_ranks(offline, max(len(tracers.select(name)) for name in tracers.class_names))
    _drop_sites(offline, archive)
    for name in sorted({*offline.compared, *offline.budget_curve}):
        if obstacle := _obstacle(name, plan.fit_settings(name), archive):
            offline.skipped[f"The codec {name}"] = obstacle
            for names in (offline.compared, offline.budget_curve, offline.profiles):
                names[:] = [other for other in names if other != name]
    return offline


def _as_configured(plan: Plan, classes: int) -> OfflinePlan:
    def pinv(rank: int) -> str:
        return "nmf-pinv" if rank == PAPER_RANK else f"nmf-pinv-{rank * classes}"

    asked = plan.config["offline"]
    published = ["published"] if plan.config["published_matrices"] else []
    sites = plan.config["sites"]["profiles"]
    return OfflinePlan(
        compared=list(dict.fromkeys([*asked["codecs"], *published])),
        budget_curve=list(asked["budget_curve"]),
        rank_sweep={rank: pinv(rank) for rank in sorted(asked["ranks"])},
        single=pinv(1),
        profiles=[PAPER_CODEC, *published],
        memory=next((c for c in asked["codecs"] if split_name(c)[0] == "memory"), DEFAULT),
        sites=list(sites),
        skipped={} if sites else {"Figure 3": "the config lists no sites.profiles"},
    )


def _drop_ranks(offline: OfflinePlan, largest_class: int) -> None:
    if beyond := [rank for rank in offline.rank_sweep if rank > largest_class]:
        for rank in beyond:
            del offline.rank_sweep[rank]
        what = f"Figure 2 at {', '.join(map(str, beyond))} superspecies per class"
        offline.skipped[what] = f"no class has more than {largest_class} tracers"


def _drop_sites(offline: OfflinePlan, archive: "Archive") -> None:
    reason = "the site is outside the grid; choose others in sites.profiles"
    if archive.longitude is None:
        reason = "the files hold no coordinates"
    for site in list(offline.sites):
        if archive.nearest_cell(site["longitude"], site["latitude"]) is None:
            offline.sites.remove(site)
            offline.skipped[f"Figure 3 at {site['name']}"] = reason


def _obstacle(name: str, settings: dict, archive: "Archive") -> str | None:
    """Only a codec knows which tracer sets it suits, so it is tried on a few made-up cells."""
    import numpy as np

    from superspecies.codecs.catalogue import make_codec

    codec = make_codec(name, archive.tracers, **settings)
    if codec.needs_temperature and archive.tracers.is_particle.all():
        return "it re-partitions between gas and particle, and these tracers have no gas phase"
    if codec.needs_temperature and not archive.has_temperature:
        return "it needs the temperature, which the test files do not hold for every time"
    effort = {"starts", "max_iter", "max_epochs"} & codec.get_params().keys()
    cells = np.random.default_rng(0).random((1, 5, 5, len(archive.tracers)))
    try:
        with warnings.catch_warnings(action="ignore"):
            codec.set_params(**dict.fromkeys(effort, 1)).fit(cells)
    except (InputError, FileNotFoundError) as error:
        return str(error)
    return None
