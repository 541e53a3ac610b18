"""python -m tests.fuzz notation|homebrew|formula|imports|question [libFuzzer options, such as -max_total_time=300]"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["companion", "tomllib"]):
    import companion.dice.notation.grammar  # noqa: F401 - otherwise loaded late, and not instrumented.
    from tests.fuzz import readers

reader = getattr(readers, sys.argv[1])
corpus = Path(tempfile.mkdtemp(prefix="fuzz-"))
for number, sample in enumerate(readers.SAMPLES[reader]):
    (corpus / str(number)).write_bytes(sample)
atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}/", "-timeout=10", *sys.argv[2:]], reader)
atheris.Fuzz()
