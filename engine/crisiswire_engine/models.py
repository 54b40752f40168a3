"""The trained parts that a process loads once and all its streams share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from crisiswire_engine.dcbrts.encoder import Encoder, UniversalSentenceEncoder
from crisiswire_engine.dcbrts.entities import EntityCounter, rule_based_counter
from crisiswire_engine.dcbrts.settings import DcbrtsSettings
from crisiswire_engine.dcbrts.summarizer import Tools
from crisiswire_engine.kernel_ahead import start_if_first_run
from crisiswire_engine.lang import ENGLISH, LANGUAGES
from crisiswire_engine.places import Gazetteer
from crisiswire_engine.reader import Classifier, Reader


@dataclass(frozen=True)
class Models:
    classifiers: Mapping[str, Classifier]
    sentence_encoder: Encoder | None = None
    entity_model: EntityCounter | None = None
    gazetteer: Gazetteer = field(default_factory=Gazetteer.default)
    readers: Mapping[str, Reader] = field(
        default_factory=lambda: {code: Reader.shipped(language) for code, language in LANGUAGES.items()}
    )

    @classmethod
    def from_files(
        cls,
        classifier_files: Sequence[Path] = (),
        sentence_encoder: str = "",
        spacy_model: str = "",
        gazetteer_files: Sequence[Path] = (),
    ) -> Models:
        """Each classifier file takes the place of the shipped one for its language."""
        start_if_first_run()
        classifiers = {code: Classifier.shipped(language) for code, language in LANGUAGES.items()}
        own = {each.language.code: each for each in map(Classifier.from_file, classifier_files)}
        if len(own) < len(classifier_files):
            raise ValueError("two of the model files are for the same language; give one for each")
        return cls(
            classifiers | own,
            UniversalSentenceEncoder.from_handle(sentence_encoder) if sentence_encoder else None,
            EntityCounter.from_model(spacy_model) if spacy_model else None,
            Gazetteer.from_files(gazetteer_files),
        )

    def tools(self, settings: DcbrtsSettings) -> Tools:
        """A setting that needs something absent is a ValueError, never a silent substitute."""
        classifier, entity_model = self.classifiers[ENGLISH.code], self.entity_model
        encoder = self.sentence_encoder if settings.encoder == "use" else classifier
        if encoder is None:
            raise ValueError("dcbrts.encoder=use needs --sentence-encoder HANDLE_OR_FOLDER")
        if settings.ranking not in {"coverage", "features", "lsa"} and not find_spec("sumy"):
            raise ValueError(f"dcbrts.ranking={settings.ranking} needs Crisiswire's 'evaluate' extra")
        if settings.entities != "statistical":
            return Tools(classifier, encoder, rule_based_counter if settings.entities == "rules" else None)
        if entity_model is None:
            raise ValueError("dcbrts.entities=statistical needs --spacy-model NAME_OR_FOLDER")
        return Tools(classifier, encoder, lambda: entity_model)
