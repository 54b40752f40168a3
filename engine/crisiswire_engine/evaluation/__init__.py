"""Measuring the engine against labels and reference summaries. Plain data goes in and results come out."""
