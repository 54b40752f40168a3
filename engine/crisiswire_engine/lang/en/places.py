"""How English writes the names of places."""

COUNTRY_ALIASES = {
    "AE": "UAE", "BO": "Bolivia", "BS": "The Bahamas", "CD": "DRC, DR Congo", "CF": "CAR", "GB": "UK", "KR": "Korea",
    "MM": "Burma", "NL": "Holland", "PG": "PNG", "TR": "Turkey", "US": "US, USA, America", "VG": "BVI",
    "VI": "USVI, US Virgin Islands, Virgin Islands",
}  # fmt: skip

# By ISO 3166-2 code: the newspapers' abbreviations, and initials that are not the code.
PROVINCE_ALIASES = {
    "US-AL": "Ala", "US-AZ": "Ariz", "US-AR": "Ark", "US-CA": "Calif, Cali, NorCal, SoCal", "US-CO": "Colo",
    "US-CT": "Conn", "US-DE": "Del", "US-DC": "DC, Washington DC", "US-FL": "Fla", "US-IL": "Ill", "US-IN": "Ind",
    "US-KS": "Kan", "US-MA": "Mass", "US-MI": "Mich", "US-MN": "Minn", "US-MS": "Miss", "US-MT": "Mont",
    "US-NE": "Neb", "US-NV": "Nev", "US-OK": "Okla", "US-OR": "Ore", "US-PA": "Penn", "US-TN": "Tenn", "US-TX": "Tex",
    "US-WA": "Wash", "US-WV": "W Va", "US-WI": "Wis, Wisc", "US-WY": "Wyo", "CA-AB": "Alta", "CA-ON": "Ont",
    "CA-PE": "PEI", "CA-QC": "Que", "CA-SK": "Sask", "PH-00": "NCR, Metro Manila",
}  # fmt: skip
CODED_PROVINCES = ("US", "CA", "AU", "IN", "PK", "ZA", "BR")
"""The countries whose people write a province as its ISO code."""

TOWN_ALIASES = {
    "New York City": "NYC, New York", "Los Angeles": "LA", "San Francisco": "SF", "New Orleans": "NOLA",
    "Oklahoma City": "OKC", "Philadelphia": "Philly", "Las Vegas": "Vegas", "Kuala Lumpur": "KL",
}  # fmt: skip

COUNTY_WORDS = "county counties co cty parish district districts dist distt borough municipality canton tehsil taluk"
PROVINCE_WORDS = "province provinces state region division prefecture governorate oblast department territory"
TOWN_WORDS = "city town village township"
AREA_WORDS = "area areas coast coastline islands island valley suburbs metro mainland panhandle"
FACILITIES = """airport hospital school college university library jail prison stadium station center centre dam
reservoir bay beach harbor harbour port bridge fairgrounds"""
FACILITY_KINDS = "international regional general memorial medical high middle elementary convention community civic"
"""A facility is often named after its town, with such words in between."""
PARTS = """the north south east west northern southern eastern western central northeast northwest southeast southwest
northeastern northwestern southeastern southwestern n s e w ne nw se sw upper lower greater downtown metro coastal
rural inland upstate mainland"""
"""Words for a part of the place that follows."""
SPELLINGS = {"St": "Saint", "St.": "Saint", "Saint": "St", "Fort": "Ft", "Mount": "Mt", "Port": "Pt"}
COMPASS = {"North": "N", "South": "S", "East": "E", "West": "W"}
"""Other ways to write a name's first word. Only countries and provinces get an initial."""

WIDE = """africa, asia, europe, oceania, antarctica, arctic, atlantic, pacific, caribbean, mediterranean, gulf, midwest,
middle east, north america, south america, central america, latin america, americas, earth, world, himalayas, alps"""
"""Larger than any country. Some small town has each of these names, and is never meant."""
