"""Input past a limit is refused before it can use up memory or time."""

import subprocess
import sys

import pytest

ATTEMPTS = """
import io, resource, sys, zipfile
import numpy as np, pandas as pd, gbviz

def workbook_that_unpacks_to(megabytes):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            for _ in range(megabytes):
                sheet.write(b" " * 2**20)
    return buffer.getvalue()

def table(rows, columns):
    return pd.DataFrame(np.random.default_rng(0).random((rows, columns)))

def with_90_classes(rows):
    return table(rows, 1).assign(y=np.arange(rows) % 90)

resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for call in sys.argv[1:]:
    try:
        eval(call)
        print("Not refused")
    except gbviz.InputError as error:
        print(error)
"""
CASES = {
    "gbviz.read_table(b'1,2\\n' * 53_000_000)": "limit is 200 MB",
    "gbviz.read_table(b'a,b\\n' + b'1,2\\n' * 2_000_001)": "2,000,000 rows",
    "gbviz.read_table(b'1,2\\n' * 40_000_000)": "2,000,000 rows",
    "gbviz.read_table((b'1,' * 2000 + b'1\\n') * 3)": "2,000 columns",
    "gbviz.read_table(workbook_that_unpacks_to(1100))": "unpack",
    "gbviz.read_table(pd.DataFrame({'a': np.zeros(2_000_001)}).to_parquet())": "2,000,000 rows",
    "gbviz.fit(table(2_000_001, 2), 0)": "2,000,000 rows",
    "gbviz.fit(table(5, 2001), 0)": "2,000 columns",
    "gbviz.fit(table(600_000, 21), 0, rounds=10_000)": "at most 8,333 rounds",
    "gbviz.fit(with_90_classes(300_000), 'y', loss='multinomial')": "Rows × classes",
    "gbviz.fit(with_90_classes(900), 'y', loss='multinomial', rounds=2000)": "1,111 rounds",
    "gbviz.fit(table(50, 1000), 0, knots=100)": "fewer knots",
}


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's resource limits")
def test_refused_under_a_cap_on_memory_and_time():
    refusals = subprocess.check_output([sys.executable, "-c", ATTEMPTS, *CASES], text=True).splitlines()
    for message, refusal in zip(CASES.values(), refusals, strict=True):
        assert message in refusal
