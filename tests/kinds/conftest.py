import pytest

from ds_widget._kinds.registry import KINDS
from tests.kinds.job import Job
from tests.kinds.sample import sample_of


@pytest.fixture(params=[*KINDS, "ranking"])
def sample(request, monkeypatch):
    found = sample_of(request.param)
    monkeypatch.setitem(KINDS, request.param, type(found.kind))
    return found


@pytest.fixture
def job(sample, tmp_path):
    job = Job(sample, tmp_path, beside_another=False)
    yield job
    job.close()


@pytest.fixture(params=["alone", "beside another"])
def any_job(request, sample, tmp_path):
    job = Job(sample, tmp_path, beside_another=request.param != "alone")
    yield job
    job.close()
