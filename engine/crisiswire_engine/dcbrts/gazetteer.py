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
PLACES = """
afghanistan, albania, algeria, angola, argentina, armenia, australia, austria, azerbaijan, bahamas, bangladesh,
belarus, belgium, belize, benin, bhutan, bolivia, bosnia, botswana, brazil, bulgaria, burkina faso, burundi, cambodia,
cameroon, canada, chad, chile, china, colombia, congo, costa rica, croatia, cuba, cyprus, czechia, denmark, djibouti,
dominica, dominican republic, ecuador, egypt, el salvador, eritrea, estonia, ethiopia, fiji, finland, france, gabon,
gambia, georgia, germany, ghana, greece, guatemala, guinea, guyana, haiti, honduras, hungary, iceland, india,
indonesia, iran, iraq, ireland, israel, italy, jamaica, japan, jordan, kazakhstan, kenya, korea, kuwait, kyrgyzstan,
laos, latvia, lebanon, lesotho, liberia, libya, lithuania, madagascar, malawi, malaysia, maldives, mali, mauritania,
mauritius, mexico, moldova, mongolia, montenegro, morocco, mozambique, myanmar, namibia, nepal, netherlands,
new zealand, nicaragua, niger, nigeria, norway, oman, pakistan, palestine, panama, papua new guinea, paraguay, peru,
philippines, poland, portugal, puerto rico, qatar, romania, russia, rwanda, samoa, saudi arabia, senegal, serbia,
sierra leone, singapore, slovakia, slovenia, solomon islands, somalia, south africa, south sudan, spain, sri lanka,
sudan, sweden, switzerland, syria, taiwan, tajikistan, tanzania, thailand, togo, tonga, tunisia, turkey, uganda,
ukraine, united arab emirates, united kingdom, united states, uruguay, uzbekistan, vanuatu, venezuela, vietnam, yemen,
zambia, zimbabwe, africa, asia, europe, atlantic, pacific, caribbean, mediterranean
"""
