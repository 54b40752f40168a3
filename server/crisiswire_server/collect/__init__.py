"""Following live sources into a stream. `docs/collecting.md` is the manual."""
