"""Functions on SQL: extract, guard, check, repair and read aloud."""
