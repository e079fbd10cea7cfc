"""Reading words where no schema is needed: periods, numbers, inflection."""
