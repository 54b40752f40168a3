"""What a collector is told of posts that its stream cannot read. The posts are fictional."""

from crisiswire_engine.lang import ENGLISH
from crisiswire_engine.models import Models
from crisiswire_engine.reading import read
from crisiswire_server.owner.results import responses


def test_each_unread_post_is_answered_with_its_own_language():
    texts = ["云溪大桥封闭", "The bridge is shut", "Al menos 12 muertos en Valdesol", "🙏"]
    (response,) = responses([4], list("abcd"), texts, read(texts, ENGLISH, Models.from_files()), {}).responses
    chinese, english, spanish, wordless = (result.reason for result in response.results)
    assert "in Chinese" in chinese and "in Spanish" in spanish and "no words" in wordless and not english
