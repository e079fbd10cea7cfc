"""Chat models: a server, or llama.cpp on this machine."""
