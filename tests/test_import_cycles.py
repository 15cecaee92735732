import grimp

from cardinal.linking.components import strongly_connected


def test_no_files_import_one_another():
    graph = grimp.build_graph("cardinal", cache_dir=None)
    imports = {name: list(graph.find_modules_directly_imported_by(name)) for name in graph.modules}
    assert len(imports) > 100
    assert [sorted(each) for each in strongly_connected(imports) if len(each) > 1] == []
