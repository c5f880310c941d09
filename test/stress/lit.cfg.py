import sys
from pathlib import Path

config.name = "stress"
sys.path[:0] = [config.test_source_root, str(Path(config.test_source_root).parent / "programs")]

from seed_format import SeedFormat  # noqa: E402

first, end = map(int, lit_config.params.get("seeds", "0-12").split("-"))
config.test_format = SeedFormat(config.toolchain, range(first, end))
