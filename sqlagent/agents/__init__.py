"""What all agents share: a profile, resources, tools, the planner and the executor."""
