# If Snakemake dies, no job may leave a result without a true record of how it was made: a later
# Snakemake would take that result as current, whatever its own settings.

from unittest.mock import patch

from snakemake.persistence import PersistenceBase

from superspecies.study.supervision import supervise_jobs

# Local jobs stop with their Snakemake.
supervise_jobs()


def recording_for_itself(finished):
    """Snakemake has no setting for this but --immediate-submit, which also changes scheduling."""

    async def record(persistence, job):
        with patch.object(workflow.remote_execution_settings, "immediate_submit", True):
            await finished(persistence, job)

    return record


# Submitted jobs go on, and so write their own record, which Snakemake leaves to the submitter.
if workflow.remote_exec:
    PersistenceBase.finished = recording_for_itself(PersistenceBase.finished)
