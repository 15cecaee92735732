from cardinal.store.schema import empty_index


def test_a_table_without_rowids_begins_with_its_key():
    """Otherwise SQLite 3.40 finds NULLs where there are none, and calls the index damaged."""
    db = empty_index()
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE '%WITHOUT ROWID%'"
    tables = [row[0] for row in db.execute(query)]
    assert tables
    for table in tables:
        in_key = [bool(column[5]) for column in db.execute(f"PRAGMA table_info('{table}')")]
        assert in_key == sorted(in_key, reverse=True), table
