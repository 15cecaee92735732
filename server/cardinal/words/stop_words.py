"""Words that say nothing about what code does."""

ENGLISH = frozenset(
    """
    a about also am an and any are as at be been being but by can could did do does for from had has
    have how i if in into is it its may me my of on onto or our s shall should so such t than that
    the their them then there these they this those to us was we were what when where whether which
    while who whose why will with would you your
    """.split()  # noqa: SIM905
)

KEYWORDS = frozenset(
    """
    abstract args assert async auto await bool boolean break case catch char class cls const
    constexpr continue crate def defer double elif else elsif end endif enum err except export
    extends extern false final finally float fmt fn foreach fun func function impl implements import
    inline instanceof int interface isinstance kwargs len let long mixed mut namespace new nil none
    not null nullptr override package param params pass private protected pub public raise readonly
    return returns self static std str string struct super switch template throw throws true try
    type typedef typename typeof undefined unless unsigned use using usize val var virtual void
    yield
    """.split()  # noqa: SIM905
)
