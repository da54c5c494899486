import io
import json
import random
import zipfile
from pathlib import Path

import pytest

import gbviz
from gbviz import limits
from gbviz.boosting.settings import SETTINGS
from gbviz.examples.samples import example_file
from gbviz.modelling import spec as spec_module
from gbviz.modelling.saved_work import INDEX, Work, from_bytes, is_saved_work, to_bytes
from gbviz.modelling.spec import File, Setup, Spec

VERSION_1 = Path(__file__).parent / "version_1" / "work.gbviz"
OWN = File("ventes.csv", "Région;Prix\nNord;1,5\n".encode("cp1252"))
SPEC = Spec(
    {"encoding": "cp1252", "formats": {"Prix": gbviz.ColumnFormat("number", ",")}},
    "Prix",
    features=["Région"],
    monotone={"Région": "up"},
    pairs=[("a", "b")],
    settings={"df": None, "knots": 3},
)
WORK = Work(Setup(OWN, SPEC), (Setup(OWN), Setup(example_file("wave", 20, 0.1))), {"view": "Judge"})


def altered(change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(to_bytes(WORK))) as old, zipfile.ZipFile(buffer, "w") as new:
        index = json.loads(old.read(INDEX))
        change(index)
        for name in old.namelist():
            new.writestr(name, json.dumps(index) if name == INDEX else old.read(name))
    return buffer.getvalue()


def test_a_spec_cannot_be_changed():
    for mapping in (SPEC.settings, SPEC.reading, SPEC.formats, SPEC.monotone):
        with pytest.raises(TypeError):
            mapping["knots"] = 1


def test_work_comes_back_whole_under_any_name():
    assert from_bytes(to_bytes(WORK)) == WORK
    assert is_saved_work(File("renamed.zip", to_bytes(WORK)))
    assert not is_saved_work(OWN)


def test_it_outlasts_a_change_of_every_default(monkeypatch):
    data = to_bytes(WORK)
    monkeypatch.setattr(spec_module, "DEFAULT_SETTINGS", dict.fromkeys(SETTINGS, "changed"))
    assert from_bytes(data) == WORK


def test_version_1_opens_and_fits():
    work = from_bytes(VERSION_1.read_bytes())
    spec = work.setup.spec
    assert (spec.target, spec.features, spec.settings["knots"]) == ("Prix", ("Région", "Surface"), 5)
    assert [pin.spec.settings["learner"] for pin in work.pins] == ["tree"]
    assert (work.place["view"], work.place["round"]) == ("Compare", 12)
    table = gbviz.read_table(work.setup.file.data, **spec.read_options())
    assert gbviz.fit(table, **spec.fit_options()).last_round == 20


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda index: index.update(version=2), "newer gbviz"),
        (lambda index: index.update(format="other"), "damaged"),
        (lambda index: index["run"].update(table=7), "damaged"),
        (lambda index: index["run"]["spec"].update(features="Région"), "damaged"),
        (lambda index: index["run"]["spec"].update(pairs=[[1, 2]]), "damaged"),
        (lambda index: index["run"]["spec"]["settings"].update(rounds=10**9), "rounds cannot be"),
        (lambda index: index.update(pins=index["pins"] * 9), "damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_gets_a_sentence(change, message):
    with pytest.raises(gbviz.InputError, match=message):
        from_bytes(altered(change))


def test_an_oversized_table_is_refused_before_it_is_unpacked(monkeypatch):
    data = to_bytes(Work(Setup(File("big.csv", b"1,2\n" * 2**20)), (), {}))
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    with pytest.raises(gbviz.InputError, match="holds 4 MB where the limit is 1 MB"):
        from_bytes(data)


def test_damage_anywhere_is_noticed_or_harmless():
    data, rng = to_bytes(WORK), random.Random(0)
    for _ in range(500):
        k = rng.randrange(len(data))
        try:
            work = from_bytes(rng.choice([data[:k], data[:k] + rng.randbytes(1) + data[k + 1 :]]))
        except gbviz.InputError:
            continue
        assert work == WORK
