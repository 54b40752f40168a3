"""The errors that the SDK raises."""


class CrisiswireError(Exception):
    pass
