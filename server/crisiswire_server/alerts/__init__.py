"""Alerts. A stream's owner finds them and keeps them in its log (`watch`). Front ends send them (`dispatcher`)."""
