"""TASA (Ma et al., 2020): topics from a word graph, a key sentence for each, and three steps of polishing."""
