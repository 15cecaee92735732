"""What Rails gives models and views, and Ruby its arrays. Neither is indexed.

A relation is a list of its model's objects, and a class is not told apart from its instances.
"""

from __future__ import annotations

from cardinal.languages.ruby import conventions
from cardinal.linking import values as v
from cardinal.linking.values import Value, Values
from cardinal.syntax.links.well_known import word_set

_QUERIES = word_set(
    "all where not or and order reorder joins left_joins left_outer_joins includes preload"
    " eager_load references distinct limit offset unscoped unscope rewhere none merge lock having"
    " readonly reverse_order find_each"
)
_FINDERS = word_set(
    "find find! find_by find_by! find_or_create_by find_or_create_by! find_or_initialize_by"
    " create_or_find_by first first! last last! second take! sole create create! new build"
    " first_or_create first_or_initialize"
)
_SAME_ITEMS = word_set(
    "each each_with_index reverse_each select filter reject find_all sort sort_by reverse uniq"
    " compact to_a to_ary load select! reject! sort! sort_by! take_while drop drop_while flatten +"
)
_ONE_ITEM = word_set("detect min max min_by max_by sample pop shift")
_PASS_ITEMS = word_set(
    "map collect flat_map filter_map any? all? none? count sum group_by index_by partition"
    " each_with_object to_h delete_if"
)


def model_member(model: Value, name: str) -> Values:
    """A class method that Active Record gives every model."""
    if name in _QUERIES:
        return v.builtin((Value(v.ITEMS, model.path, "", (model,)),), ((model,),))
    is_finder = name in _FINDERS or name.startswith("find_by_")
    return v.builtin((model,), ((model,),)) if is_finder else ()


def list_member(objects: Value, name: str) -> Values:
    """A method of an array or a relation. Each passes its items to a block."""
    item: Values = objects.detail
    if name in _QUERIES or name in _SAME_ITEMS:
        return v.builtin((objects,), (item,))
    if name in _FINDERS or name in _ONE_ITEM or name.startswith("find_by_"):
        return v.builtin(item, (item,))
    if name in ("inject", "reduce"):
        return v.builtin((), ((), item))
    return v.builtin((), (item,)) if name in _PASS_ITEMS else ()


def controller_names(path: str) -> tuple[str, ...]:
    """The classes that may render a view, or that a helper serves, likeliest first."""
    served = conventions.served_by(path)
    own = served if served.endswith("Mailer") else served + "Controller"
    return own, "ApplicationController"
