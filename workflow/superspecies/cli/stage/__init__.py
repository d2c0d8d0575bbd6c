"""Entry modules of the workflow's jobs, run as `superspecies stage.NAME`."""
