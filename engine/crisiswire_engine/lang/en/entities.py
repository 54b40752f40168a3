"""General word lists for English entities."""

UNITS = "% percent km kph kmh mph miles mile feet ft inches mm cm metres meters acres hectares million billion units"
DAYS = "monday tuesday wednesday thursday friday saturday sunday today tonight tomorrow yesterday"
MONTHS = """january february march april may june july august september october november december
jan feb mar apr jun jul aug sep sept oct nov dec"""
PLACE_ENDINGS = """airport avenue ave bay beach bridge canyon church city coast county creek dam district harbor
harbour highway hwy island islands lake market mosque park province region river road rd school square st stadium
state station street temple theater theatre town valley village"""
ORGANIZATION_ENDINGS = """agency army authority bank bureau center centre clinic council cross department foundation
government guard hospital ministry navy office police service services university"""
