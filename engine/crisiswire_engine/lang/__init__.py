"""The languages that the engine reads, as data."""

from crisiswire_engine.lang.en import ENGLISH
from crisiswire_engine.lang.language import Language
from crisiswire_engine.lang.zh import CHINESE

LANGUAGES = {language.code: language for language in (ENGLISH, CHINESE)}
BY_NUMBER = {1: ENGLISH, 2: CHINESE}
"""The numbers are stored, and are those of the API. 0 is no language."""
NUMBER_OF = {language.code: number for number, language in BY_NUMBER.items()}

__all__ = ["BY_NUMBER", "CHINESE", "ENGLISH", "LANGUAGES", "NUMBER_OF", "Language"]
