"""Read a follow-up in the light of the turn before it, with no model."""
