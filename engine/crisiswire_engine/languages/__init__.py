"""The languages that the engine reads, as data."""

from crisiswire_engine.languages.chinese import CHINESE
from crisiswire_engine.languages.english import ENGLISH
from crisiswire_engine.languages.language import Language

LANGUAGES = {language.code: language for language in (ENGLISH, CHINESE)}

__all__ = ["CHINESE", "ENGLISH", "LANGUAGES", "Language"]
