"""The methods by name."""

from collections.abc import Callable
from functools import partial

from superspecies.apportion.multi_label import MultiLabel
from superspecies.apportion.tree_vote import TreeVote

Model = MultiLabel | TreeVote
DEFAULT_METHOD = "multi-label"
METHODS: dict[str, Callable[..., Model]] = {
    "tree-vote-unexpanded": partial(TreeVote, expand=False),
    "tree-vote": TreeVote,
    DEFAULT_METHOD: MultiLabel,
}
