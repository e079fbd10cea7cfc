"""The expert's jobs on SQL that someone else wrote."""
