"""The folder that `compare` writes, and that `rate` and `report` read."""

from nlgkit.eval.runfolder._folder import check, read, rebuild_report, write

__all__ = ["check", "read", "rebuild_report", "write"]
