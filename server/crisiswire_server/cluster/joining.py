"""What every process of a cluster must have in common: the token, the database and the models."""

import logging
import os
import secrets
import socket
from collections.abc import Mapping
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import Any

import ray
from ray._private.services import find_node_ids
from ray._raylet import setproctitle  # type: ignore[attr-defined]
from xxhash import xxh3_64

from crisiswire_server.addresses import Address
from crisiswire_server.owner.host import HostConfig
from crisiswire_server.storage.postgres import PostgresBackend

NAMESPACE = "crisiswire"
SHORTEST_TOKEN = 32
DIFFERENCES = {
    "crisiswire/version": "runs Crisiswire {ours}, and the head {heads}; install the same on every node",
    "crisiswire/database": "uses another database than the head; give both the same --database-url",
    "crisiswire/models": "uses other models than the head; give both the same model options",
}


def make_token(file: Path) -> None:
    if not file.exists():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.write_text(secrets.token_hex(SHORTEST_TOKEN))


def use_token(file: Path) -> None:
    if not file.exists():
        raise ValueError(f"there is no cluster token at {file}; copy the head's, or name it with --cluster-token-file")
    if len(file.read_text().strip()) < SHORTEST_TOKEN:
        raise ValueError(f"the cluster token in {file} has fewer than {SHORTEST_TOKEN} characters")
    os.environ.pop("RAY_AUTH_TOKEN", None)
    os.environ["RAY_AUTH_TOKEN_PATH"] = str(file.absolute())


def hide_command_line(title: str) -> None:
    """Ray copies command lines into its job table and its reports on memory, and ours may hold the database's URL."""
    setproctitle(f"crisiswire {title}")


def labels_of(config: HostConfig) -> dict[str, str]:
    """Ray's labels for a node. They tell databases and models apart, and give nothing away."""
    models = xxh3_64(repr((config.sentence_encoder, config.spacy_model)).encode())
    for file in (*config.classifier_files, *config.gazetteer_files):
        models.update(file.read_bytes())
    with closing(PostgresBackend.from_url(str(config.location), create=True)) as backend:
        labels = version("crisiswire"), backend.identity(), models.hexdigest()
    return dict(zip(DIFFERENCES, labels, strict=True))


def check_labels(ours: Mapping[str, str], heads: Mapping[str, str]) -> None:
    for label, difference in DIFFERENCES.items():
        if ours[label] != heads.get(label):
            raise ValueError(
                "this process " + difference.format(ours=ours[label], heads=heads.get(label, "an older one"))
            )


def check_reachable(head: Address) -> None:
    """Ray would go on trying for minutes."""
    try:
        socket.create_connection((head.host, head.port), timeout=10).close()
    except OSError as error:
        raise ValueError(f"no head answers at {head} ({error}); start `crisiswire cluster head` first") from None


def explained(refusal: Exception, head: Address) -> Exception:
    """Ray's reason for not joining, in the operator's terms."""
    if isinstance(refusal, ray.exceptions.AuthenticationError):
        return ValueError(f"the head at {head} refused the cluster token; copy the head's token file to this machine")
    if str(refusal).startswith("Version mismatch"):
        found = " ".join(str(refusal).split())
        return ValueError(f"every node needs the same Ray and the same patch version of Python. {found}")
    return refusal


def is_disowned(gcs: Any, node_id: str) -> bool:
    """Whether the head says that the node is not one of its own, as a restarted head does of every old node.

    A head that is silent is left to Ray, which ends every process after a minute of that.
    """
    try:
        return not gcs.check_alive([ray.NodeID.from_hex(node_id)], timeout=5)[0]
    except ray.exceptions.AuthenticationError:
        return True
    except ray.exceptions.RayError:
        return False


def attach(head: Address) -> None:
    """Join as a caller. Ray does that through a node on the same machine."""
    check_reachable(head)
    if not find_node_ids():
        raise ValueError("no node of the cluster runs on this machine; start `crisiswire cluster node` here first")
    try:
        ray.init(str(head), namespace=NAMESPACE, log_to_driver=False, logging_level=logging.ERROR)
    except (ray.exceptions.AuthenticationError, RuntimeError) as refusal:
        raise explained(refusal, head) from None
