"""Which posts are read, and in which language. The posts are fictional."""

import pytest

from crisiswire_engine.lang import CHINESE, ENGLISH, NUMBER_OF
from crisiswire_engine.models import Models
from crisiswire_engine.reading import read
from crisiswire_engine.text.languages import apparent_languages

FOREIGN = {
    "Al menos 12 muertos por el derrumbe en Valdesol": "Spanish",
    "Necesitamos agua en el barrio Las Lomas": "Spanish",
    "Enchente deixa 40 famílias sem casa em Vila Serra": "Portuguese",
    "Le pont est fermé après les inondations": "French",
    "Forte scossa nella notte, almeno 3 feriti": "Italian",
    "Die Brücke ist nach dem Hochwasser gesperrt": "German",
    "Banjir di Sukamaju, 5 orang tewas": "Indonesian",
    "Mataas na ang baha dito sa amin": "Tagalog",
    "青葉町で地震、死者12人、負傷者40人": "Japanese",
    "青葉県沖地震 死者12人 被害拡大": "Japanese",
    "暴風波浪警報 青葉県沿岸全域 高潮被害に厳重警戒 全便欠航中": "Japanese",
    "たすけてください": "Japanese",
    "Мост закрыт из-за наводнения": "",
    "홍수로 다리가 폐쇄되었습니다": "",
}
TERSE_ENGLISH = [
    "SOS 14 Calle de la Luna",
    "4 adults 2 kids 88 Los Alamos Dr El Prado 555-0142",
    "Boat 12 Rue des Lilas pls",
    "Pls help po, may mga bata sa bubong, 9 Narra St, need rescue",
    "12 dead in San Luis de la Paz",
    "Des Plaines bridge shut",
    "Trapped at 5 Mill Lane (救命)",
]
CHINESE_POSTS = [
    "救命",
    "云溪の夜，水还在涨",
    "(ノД`)ノ 停电了",
    "SOS！雲溪鎮3人被困",
    "云溪大桥封闭 via @CityRoadsDesk",
]


def languages(texts, language):
    return read(texts, language, Models.from_files()).languages.tolist()


@pytest.mark.parametrize("language", [None, ENGLISH, CHINESE], ids=["any", "en", "zh"])
def test_a_post_in_neither_language_is_not_read(language):
    assert dict(zip(FOREIGN, languages(list(FOREIGN), language), strict=True)) == dict.fromkeys(FOREIGN, 0)


def test_the_language_of_a_refused_post_is_named():
    assert apparent_languages([*FOREIGN, "云溪大桥封闭", "Bridge shut", "🙏"]) == [
        *FOREIGN.values(),
        *["Chinese", "English", ""],
    ]


@pytest.mark.parametrize(("texts", "language"), [(TERSE_ENGLISH, ENGLISH), (CHINESE_POSTS, CHINESE)], ids=["en", "zh"])
def test_terse_and_mixed_posts_are_read(texts, language):
    assert languages(texts, language) == languages(texts, None) == [NUMBER_OF[language.code]] * len(texts)


def test_a_stray_english_word_does_not_let_chinese_into_an_english_stream():
    assert languages(["云溪镇发生5.1级地震，3人受伤 via CCTV", "SOS！云溪镇三人被困楼顶"], ENGLISH) == [0, 0]
