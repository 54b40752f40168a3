"""Cases: the engine's calls, and what people have done about them."""
