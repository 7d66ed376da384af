from support import ROOT

from pacsvm.certificates.methods import METHODS
from pacsvm.pipeline.fingerprints import PACKAGE, library_files


def test_a_registrys_modules_are_in_the_hash_however_it_is_written(tmp_path):
    (tmp_path / "job.py").write_text('LATE: list[str] = sorted(["pacsvm.core.seeds"])')
    assert PACKAGE / "core" / "seeds.py" in library_files(tmp_path / "job.py")
    certifying = library_files(ROOT / "scripts" / "certify_file.py")
    assert {path.stem for path in certifying} >= set(METHODS)
