"""Options that say where a server keeps its data and which models it uses."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

FOLDER = click.Path(file_okay=False, path_type=Path)


def setting[Command: Callable[..., Any]](flag: str, *names: str, **details: Any) -> Callable[[Command], Command]:
    """An option that can also be set by a variable: `--data-dir` by CRISISWIRE_DATA_DIR."""
    variable = "CRISISWIRE_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_envvar=True, show_default=True, **details)


data_dir_option = setting("--data-dir", type=FOLDER, default="crisiswire-data", help="The data folder.")
database_url_option = setting(
    "--database-url", default="", metavar="URL", help="Keep streams in this PostgreSQL database."
)
security_dir_option = setting(
    "--security-dir", type=FOLDER, help="The folder of certificates and tokens, if not `security` in the data folder."
)


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes `models`, the fields of HostConfig that name models."""

    @setting(
        "--model",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        multiple=True,
        help="A classifier from `crisiswire train`, in place of the shipped one for its language.",
    )
    @setting("--sentence-encoder", default="", metavar="HANDLE", help="The model for dcbrts.encoder=use.")
    @setting("--spacy-model", default="", metavar="NAME", help="The model for dcbrts.entities=statistical.")
    @setting(
        "--gazetteer",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        multiple=True,
        help="Places of your own, as CSV or GeoJSON, to know besides the world's.",
    )
    @wraps(command)
    def with_models(
        model: tuple[Path, ...], sentence_encoder: str, spacy_model: str, gazetteer: tuple[Path, ...], **others: Any
    ) -> None:
        models = {
            "classifier_files": tuple(file.absolute() for file in model),
            "sentence_encoder": sentence_encoder,
            "spacy_model": spacy_model,
            "gazetteer_files": tuple(file.absolute() for file in gazetteer),
        }
        command(models=models, **others)

    return with_models
