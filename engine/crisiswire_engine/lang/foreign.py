"""What gives away languages that share a script with ours: their commonest words, and a few of emergencies.

A word that is also English, or common in names, such as `no`, `die` and `san`, is left out.
"""

LATIN_SCRIPT = {
    "Spanish": """que qué por para una uno unos se es está están estan fue han hay muy más mas pero como sus lo les
        tras sobre entre desde hasta donde cuando también todos todo esta este estamos nos ya hoy menos deja dejó
        según fuerte gracias dios ayuda necesitamos necesitan muertos heridos desaparecidos personas víctimas
        terremoto sismo temblor incendio inundaciones lluvias accidente tren fallecidos atrapados techo niños familia
        gente aumenta sube""",
    "Portuguese": """que não nao uma um em na nas nos ao aos foi são sao está estão com por para pra pelo pela mais
        muito mas como pessoas mortos feridos vítimas após tem já até eu você isso essa esse ajuda precisamos socorro
        deus incêndio enchente chuvas tragédia sobe deixa menos famílias""",
    "French": """les des une est sont dans pour sur avec qui que pas au aux du nous vous ils il elle ont été cette ce
        très mais après moins morts blessés disparus personnes séisme incendie inondations besoin secours je suis
        bilan à""",
    "Italian": """il gli che non una uno sono è della delle degli dei nel nella alla alle sul per più anche dopo
        questo tutti ancora ha hanno ci si morti feriti dispersi vittime persone terremoto scossa alluvione aiuto
        almeno""",
    "German": """der das und ist sind nicht ein eine einem mit für auf von zu im bei nach wir sich auch wird werden
        wurden aus dem über mindestens tote verletzte menschen erdbeben hochwasser hilfe brauchen""",
    "Dutch": "het een niet zijn voor naar bij ook wordt door uit ik wij op aan dat doden gewonden mensen hulp minstens",
    "Indonesian": """yang dan ini itu dengan untuk tidak dari ke ada akan sudah kami kita saya telah pada dalam warga
        orang korban tewas meninggal luka gempa banjir tolong bantuan akibat rumah butuh""",
    "Tagalog": """ang ng mga sa na ay ko mo po ako kami tayo kayo sila namin natin ito yung lang naman hindi wala
        walang dito dahil kasi sana lahat ingat baha bagyo ulan lindol patay tulong kailangan""",
    "Turkish": "ve bir bu için ile çok daha olan kişi deprem depremde enkaz altında yardım lütfen yaralı ölü acil",
    "Vietnamese": "và của có không người được những trong đã cho với các một này bị chết lũ bão cứu nhà",
}
IN_NAMES = "de del el la las los le en y da do di con al un et"
"""Foreign too, but English posts have them in the names of places. They count for half."""

PLAIN_ENGLISH = """
dead killed death toll injured missing people water food flood flooding floods earthquake quake fire storm road street
closed open shelter evacuated evacuation house roof family children kids near update breaking news
"""
"""With the stop words, these speak for English."""
PLEAS = "help rescue sos trapped stranded stuck need needs needed urgent please pls"
"""One of these outweighs several foreign words: a call in two languages must not be lost."""

ONLY_JAPANESE = "県駅発対応気沢広済歳関戦単険検験拡犠壊労働図売転伝悪営価楽帰経軽権児実収処焼乗総続帯滞団鉄稲覧両込"
"""Forms of characters that neither simplified nor traditional Chinese has."""
PARTICLES = "にをはがでとへ"
"""Even a headline has these, and Chinese has no use for them."""
BORROWED_KANA = "のノツシヘへつっヮロ゜゛ゞゝヾヽ"
"""In Chinese posts they stand for 的, or draw faces."""
