import subprocess
from pathlib import Path

from tests.support.needs import program

ROOT = Path(__file__).parents[1]


def test_the_protos_pass_buf():
    subprocess.run([program("buf"), "lint"], cwd=ROOT, check=True)
    subprocess.run([program("buf"), "format", "--diff", "--exit-code"], cwd=ROOT, check=True)


def test_the_generated_code_is_fresh(tmp_path):
    def generated(folder):
        return {path.name: path.read_text() for path in folder.glob("foxing/v1/*_pb2*")}

    subprocess.run([ROOT / "scripts" / "generate-protos", tmp_path], check=True)
    assert generated(tmp_path)
    assert generated(tmp_path) == generated(ROOT / "services"), "run scripts/generate-protos"
