"""The knowledge base: what a team's tables, codes and terms mean."""
