"""Trains classifiers. Only `network` imports TensorFlow, and only `teacher` imports PyTorch."""
