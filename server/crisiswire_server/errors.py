"""Errors that reach callers: a canonical status, a stable reason, and a message that suggests the remedy."""

from grpc import StatusCode


class ServiceError(Exception):
    def __init__(self, code: StatusCode, reason: str, message: str) -> None:
        super().__init__(code, reason, message)
        self.code, self.reason, self.message = code, reason, message

    def __str__(self) -> str:
        return self.message


def invalid(message: str) -> ServiceError:
    return ServiceError(StatusCode.INVALID_ARGUMENT, "INVALID_ARGUMENT", message)


def over_limit(message: str) -> ServiceError:
    return ServiceError(StatusCode.RESOURCE_EXHAUSTED, "LIMIT_EXCEEDED", message)


def not_found(kind: str, name: object) -> ServiceError:
    return ServiceError(StatusCode.NOT_FOUND, f"{kind.upper()}_NOT_FOUND", f"there is no {kind} {name!r}")


def unavailable(reason: str, message: str) -> ServiceError:
    """The only kind that is worth trying again unchanged."""
    return ServiceError(StatusCode.UNAVAILABLE, reason, message)


def shutting_down() -> ServiceError:
    return unavailable("SHUTTING_DOWN", "the server is shutting down; connect again")


def fenced() -> ServiceError:
    return unavailable("OWNER_CHANGED", "the stream has a newer owner; try again")


def damaged(what: str) -> ServiceError:
    return ServiceError(StatusCode.DATA_LOSS, "STORAGE_DAMAGED", f"{what}; check the disk, or restore a backup")


def storage_full() -> ServiceError:
    message = "the server's disk is full, so nothing more can be stored; free some space and send again"
    return ServiceError(StatusCode.RESOURCE_EXHAUSTED, "STORAGE_FULL", message)


def newer_format(where: object, found: int, known: int) -> ServiceError:
    message = f"{where} has format {found}, and this Crisiswire reads up to {known}; upgrade Crisiswire"
    return ServiceError(StatusCode.FAILED_PRECONDITION, "NEWER_FORMAT", message)
