import pytest

from superspecies.errors import InputError
from superspecies.model.workspace import claimed_workspace


def test_a_second_run_cannot_disturb_one_that_is_still_going(tmp_path):
    with claimed_workspace(tmp_path, "first") as workspace:
        workspace.mkdir()
        with pytest.raises(InputError, match="still going"), claimed_workspace(tmp_path, "second"):
            pass
        assert workspace.exists()
    with claimed_workspace(tmp_path, "second"):
        assert not workspace.exists()
