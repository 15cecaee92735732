"""The generic containers of the JVM's and .NET's libraries, whose items are followed."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# An optional value and a repository of entities are lists too, as far as their methods go.
SEQUENCES = _words(
    "List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet Collection Iterable"
    " Iterator Queue Deque Stack Stream Optional MutableList MutableSet Sequence Array Flow"
    " IList IEnumerable ICollection IQueryable IReadOnlyList IReadOnlyCollection ISet DbSet"
    " IAsyncEnumerable JpaRepository CrudRepository ListCrudRepository MongoRepository Page"
)
MAPS = _words(
    "Map HashMap LinkedHashMap TreeMap ConcurrentHashMap ConcurrentMap MutableMap Dictionary"
    " IDictionary IReadOnlyDictionary ConcurrentDictionary"
)
# A task is not told apart from its result.
AWAITED = _words("Task ValueTask")

# Methods, in lower case and without `Async`. Each passes the items to a closure.
SAME_ITEMS = _words(
    "stream iterator filter filternot filternotnull sorted sortedby sortedbydescending distinct"
    " distinctby limit skip take drop peek oneach reversed sublist tolist toset toarray"
    " tomutablelist assequence where orderby orderbydescending thenby thenbydescending include"
    " asnotracking asenumerable asqueryable asreadonly findfirst findany findall findbyid"
    " getcontent"
)
ONE_ITEM = _words(
    "get getfirst getlast next poll pop dequeue orelse orelseget orelsethrow first last single find"
    " firstornull lastornull singleornull firstordefault lastordefault singleordefault elementat"
    " minby maxby save saveandflush getreferencebyid"
)
PASS_ITEMS = _words(
    "foreach map mapnotnull flatmap anymatch allmatch nonematch ifpresent removeif any all none"
    " count sum sumof min max average select selectmany groupby associateby todictionary"
    " removeall exists maptoint maptolong maptodouble"
)
MAPPED_VALUE = _words("get getordefault getvalue getvalueordefault computeifabsent getorput remove")
