"""python -m benchmarks [NAME...] prints lexrel's figures beside its peers'."""

import logging
import sys

from benchmarks import (
    classifying,
    clustering,
    corpus,
    every_command,
    explorer,
    large_sources,
    mining_quality,
    mining_speed,
    thesaurus,
    transformer,
)

MODULES = (
    every_command,
    mining_quality,
    mining_speed,
    large_sources,
    clustering,
    classifying,
    transformer,
    corpus,
    explorer,
    thesaurus,
)
BENCHMARKS = {run.__name__: run for module in MODULES for run in module.BENCHMARKS}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}")
logging.getLogger("lexrel").setLevel(logging.ERROR)
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n## {name}", flush=True)
    BENCHMARKS[name]()
