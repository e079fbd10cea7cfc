"""The SQL expert: its prompts, its loop, its checks on an answer, and its other jobs."""
