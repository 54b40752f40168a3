"""The Crisiswire SDK. The messages that it returns are in `crisiswire.v1`."""

from crisiswire.arguments import Filter, Post
from crisiswire.async_client import AsyncClient
from crisiswire.cases import CaseFilter
from crisiswire.client import Client
from crisiswire.connection import DEFAULT_ADDRESS, Tls
from crisiswire.errors import (
    AlreadyExistsError,
    ConflictError,
    CrisiswireError,
    DeadlineExceededError,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    PermissionDeniedError,
    ResourceExhaustedError,
    UnauthenticatedError,
    UnavailableError,
)
from crisiswire.ingestion import Ingestion, IngestReport

__all__ = [
    "DEFAULT_ADDRESS",
    "AlreadyExistsError",
    "AsyncClient",
    "CaseFilter",
    "Client",
    "ConflictError",
    "CrisiswireError",
    "DeadlineExceededError",
    "FailedPreconditionError",
    "Filter",
    "IngestReport",
    "Ingestion",
    "InvalidArgumentError",
    "NotFoundError",
    "PermissionDeniedError",
    "Post",
    "ResourceExhaustedError",
    "Tls",
    "UnauthenticatedError",
    "UnavailableError",
]
