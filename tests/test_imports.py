import grimp
import networkx as nx


def test_no_files_import_each_other_in_a_circle():
    modules = grimp.build_graph("inkgraph", cache_dir=None)
    imports = {name: modules.find_modules_directly_imported_by(name) for name in modules.modules}
    assert list(nx.simple_cycles(nx.DiGraph(imports))) == []
