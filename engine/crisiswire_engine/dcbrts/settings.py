"""The choices at each phase of DCBRTS."""

from itertools import product
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

Seeding = Literal["moo", "dbscan", "hierarchical"]
ClusterSize = Literal["birch", "average-linkage"]
PaperRanking = Literal["features", "textrank", "lexrank", "lsa", "luhn"]
Weight = Annotated[float, Meta(ge=0, le=1)]


class DcbrtsSettings(Struct, frozen=True, forbid_unknown_fields=True):
    seeding: Seeding = "moo"
    initial_posts: Annotated[int, Meta(ge=10, le=2000)] = 600
    cluster_size: ClusterSize = "birch"
    bound: Annotated[float, Meta(ge=0, le=2)] = 0.6
    clusters: Annotated[int, Meta(ge=2, le=100)] = 40
    cluster_posts: Annotated[int, Meta(ge=1, le=100)] = 40
    retention: Literal["echo", "central"] = "echo"
    ranking: Literal["coverage", PaperRanking] = "coverage"
    alpha: Weight = 0.0
    beta: Weight = 0.5
    gamma: Weight = 0.0
    entity_weight: Weight = 0.5
    """The paper's lambda."""
    fragments: bool = True
    hot_events: bool = True
    encoder: Literal["table", "use"] = "table"
    entities: Literal["reader", "rules", "statistical"] = "reader"


PAPER = DcbrtsSettings(retention="central", ranking="features", hot_events=False, entities="rules")

BASELINES = {
    f"{seeding}+{size}+{ranking}": replace(PAPER, seeding=seeding, cluster_size=size, ranking=ranking)
    for seeding, size, ranking in product(get_args(Seeding), get_args(ClusterSize), get_args(PaperRanking))
}
"""The 3 x 2 x 5 combinations of Table 13. `moo+birch+features` is the paper's own method."""
