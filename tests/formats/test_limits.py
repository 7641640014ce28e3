import gzip

import pytest

from nlgkit import InputError
from nlgkit.formats.triples import read_triples


@pytest.mark.parametrize(
    ("name", "head", "unit", "count", "cause"),
    [
        ("t.txt", "<", "a,", 600_000, "longer than 1,000,000 characters"),
        ("t.csv", "", "a,", 600_000, "longer than 1,000,000 characters"),
        ("t.txt", "", "\n", 1_100_000, "blank lines in a row"),
        ("t.json", '{"entities": [', "{},", 6_100_000, "over 6,000,000 values"),
        ("t.json", "[", " " * 1000, 150_001, "longer than 150,000,000 characters"),
        ("t.xml", "<benchmark>", "<a>", 3_100_000, "more than 3,000,000 tags"),
    ],
    ids=["notation", "table", "blank", "values", "document", "tags"],
)
def test_a_small_archive_of_a_huge_file_is_refused(save, name, head, unit, count, cause):
    path = save(f"{name}.gz", gzip.compress((head + unit * count).encode(), 1))
    with pytest.raises(InputError, match=cause):
        list(read_triples(path))
