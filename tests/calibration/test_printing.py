import numpy as np
import pypdfium2
import pytest

from calibration.tags import find_tags

PX_PER_MM = 6


def pages(path):
    return [np.array(page.render(scale=PX_PER_MM * 25.4 / 72).to_pil().convert("L")) for page in pypdfium2.PdfDocument(path)]


@pytest.mark.parametrize(("paper", "size_mm"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_printed_tags_are_70_mm_and_160_apart(cli, tmp_path, paper, size_mm):
    assert cli("strips", "-o", "strips.pdf", "--paper", paper).status == 0
    sheets = pages(tmp_path / "strips.pdf")
    tags = {tag.id: tag for sheet in sheets for tag in find_tags(sheet)}
    assert np.array(sheets[0].shape) / PX_PER_MM == pytest.approx(size_mm, abs=0.3)
    assert sorted(tags) == list(range(12))
    for left in range(0, 12, 2):
        assert (tags[left + 1].centre_px - tags[left].centre_px) / PX_PER_MM == pytest.approx((160, 0), abs=0.15)
        assert tags[left].side_px / PX_PER_MM == pytest.approx(70, abs=0.2)


def test_model_tags_start_at_100(cli, tmp_path):
    assert cli("strips", "-o", "tags.pdf", "--model-tags", 3, "--tag-mm", 30).status == 0
    assert sorted(tag.id for tag in find_tags(pages(tmp_path / "tags.pdf")[0])) == [100, 101, 102]
