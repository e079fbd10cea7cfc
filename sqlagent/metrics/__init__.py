"""The typed query, what can be measured and split, and the compiler."""
