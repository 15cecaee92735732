"""The generic containers of the JVM's and .NET's libraries, whose items are followed."""

from __future__ import annotations

from cardinal.syntax.links.well_known import word_set

# An optional value and a repository of entities are lists too, as far as their methods go.
SEQUENCES = word_set(
    "List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet Collection Iterable"
    " Iterator Queue Deque Stack Stream Optional MutableList MutableSet Sequence Array Flow"
    " IList IEnumerable ICollection IQueryable IReadOnlyList IReadOnlyCollection ISet DbSet"
    " IAsyncEnumerable JpaRepository CrudRepository ListCrudRepository MongoRepository Page"
)
MAPS = word_set(
    "Map HashMap LinkedHashMap TreeMap ConcurrentHashMap ConcurrentMap MutableMap Dictionary"
    " IDictionary IReadOnlyDictionary ConcurrentDictionary"
)
# A task is not told apart from its result.
AWAITED = word_set("Task ValueTask")

# Methods, in lower case and without `Async`. Each passes the items to a closure.
SAME_ITEMS = word_set(
    "stream iterator filter filternot filternotnull sorted sortedby sortedbydescending distinct"
    " distinctby limit skip take drop peek oneach reversed sublist tolist toset toarray"
    " tomutablelist assequence where orderby orderbydescending thenby thenbydescending include"
    " asnotracking asenumerable asqueryable asreadonly findfirst findany findall findbyid"
    " getcontent"
)
ONE_ITEM = word_set(
    "get getfirst getlast next poll pop dequeue orelse orelseget orelsethrow first last single find"
    " firstornull lastornull singleornull firstordefault lastordefault singleordefault elementat"
    " minby maxby save saveandflush getreferencebyid"
)
PASS_ITEMS = word_set(
    "foreach map mapnotnull flatmap anymatch allmatch nonematch ifpresent removeif any all none"
    " count sum sumof min max average select selectmany groupby associateby todictionary"
    " removeall exists maptoint maptolong maptodouble"
)
MAPPED_VALUE = word_set(
    "get getordefault getvalue getvalueordefault computeifabsent getorput remove"
)
