import csv
import json

import pytest

from tests.support.systems import is_private
from trayagg.core.model.errors import TrayaggError
from trayagg.history.export import write_file
from trayagg.history.rows import Query

TEXTS = ["=1+1", "+49 170", "-2", "@SUM(A1)", " \t=cmd()", 'a,"b"\nçé']


def exported(store, file):
    for text in TEXTS:
        store.put(text)
    assert list(write_file(store.records(Query(), oldest_first=True), file))[-1] == len(TEXTS)
    assert is_private(file)
    return file.open(encoding="utf-8-sig", newline="")


def test_no_cell_of_a_csv_is_a_formula(store, tmp_path):
    with exported(store, tmp_path / "out.CSV") as file:
        bodies = [row["body"] for row in csv.DictReader(file)]
    assert bodies == [*(f"'{text}" for text in TEXTS[:-2]), " \t'=cmd()", TEXTS[-1]]


def test_json_lines_keep_the_text_as_it_is(store, tmp_path):
    with exported(store, tmp_path / "out.jsonl") as file:
        assert [json.loads(line)["body"] for line in file] == TEXTS


def test_an_export_that_is_given_up_leaves_the_older_file(store, tmp_path):
    (file := tmp_path / "out.csv").write_text("older")
    job = write_file([], file)
    next(job)
    job.close()
    assert file.read_text() == "older"


def test_a_folder_that_is_missing_is_named(tmp_path):
    with pytest.raises(TrayaggError, match=r"nowhere.*cannot be written"):
        list(write_file([], tmp_path / "nowhere/out.csv"))
