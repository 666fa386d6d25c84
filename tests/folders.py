"""Where the tests find the files that they share."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
POLICIES, EXPERIMENTS = ROOT / "policies", ROOT / "experiments"
EXPANSIONS, TINY = EXPERIMENTS / "abilities", EXPERIMENTS / "tiny"
SAMPLES, TABLES = ROOT / "tests" / "samples", ROOT / "tests" / "tables"
