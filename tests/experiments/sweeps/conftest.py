from tests.conftest import ROOT

SAMPLES = ROOT / "tests" / "samples"
SAMPLE = SAMPLES / "sweep-v1.toml"


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
