"""DCBRTS (Bansal, Saini and Saha, IEEE Access 2021): the English pipeline."""
