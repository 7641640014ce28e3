"""From a scene to a plan: what to say, in what order, and how to refer to each entity."""

from nlgkit.discourse.grouping import Group, groups, salience
from nlgkit.discourse.mentions import Mention, Reference
from nlgkit.discourse.planner import Plan, plan
from nlgkit.discourse.relations import distinct_relations
from nlgkit.discourse.setting import Setting
from nlgkit.discourse.statements import Predicate, Statement
from nlgkit.discourse.tallies import Tally

__all__ = [
    "Group",
    "Mention",
    "Plan",
    "Predicate",
    "Reference",
    "Setting",
    "Statement",
    "Tally",
    "distinct_relations",
    "groups",
    "plan",
    "salience",
]
