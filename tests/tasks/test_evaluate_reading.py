from sheets import sheet

from inkgraph import ConceptClassifier, read_sheet
from inkgraph.tasks.evaluate_reading import evaluate_reading


def test_a_label_whose_accent_is_apart_is_the_same_letter(tmp_path):
    model = ConceptClassifier().fit(*read_sheet(sheet("LTO"), [["e\u0301", "t", "o"]]))
    sheet("OLT", seed=1).save(tmp_path / "line.png")
    (tmp_path / "line.gt.txt").write_text("oe\u0301t", encoding="utf-8")
    evaluation = evaluate_reading(model.as_recogniser(), tmp_path)
    assert evaluation.to_dict()["character_error"] == 0
    assert 'src="data:image/jpeg;base64,' in evaluation.to_html()
