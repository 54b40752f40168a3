"""How casualties and calls for help are worded in English."""

import re
from fractions import Fraction

from crisiswire_engine.briefing.call_cues import Call
from crisiswire_engine.briefing.cues import Plain
from crisiswire_engine.briefing.toll_cues import Toll
from crisiswire_engine.briefing.vocabularies.vocabulary import Vocabulary, any_of

UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMERALS = {word: value for value, word in enumerate(UNITS.split())}
NUMERALS |= {word: 10 * value for value, word in enumerate(TENS.split(), 2)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "lakh": 10**5, "lakhs": 10**5}
SCALES |= {"million": 10**6, "mln": 10**6, "m": 10**6, "crore": 10**7}
COMPOUNDS = "a_dozen a_hundred a_thousand a_million half_a_million half_a_dozen hundred_and thousand_and"
VAGUE = "several few many tens_of"

DENIAL = """false fake hoax untrue not_true isn't_true deny denies denied debunk debunks debunked rumor rumors
rumour rumours misinformation baseless incorrect inaccurate wrong no_truth lie lies scam did_not_happen
didn't_happen never_happened not_the_case not_real nope no_it_didn't no_it_isn't no_it_hasn't no_it's_not
no_they_aren't"""

TOLLS: dict[int, str] = {
    Plain.WORD: """killed_me kills_me killing_me killed_it dead_or_injured killed_or_injured killed_or_wounded
        dead_or_missing dead_and_injured killed_and_injured killed_and_wounded dead_and_missing dead_and_wounded
        toll_free toll-free toll_road toll_plaza toll_booth toll_bridge its_toll a_toll heavy_toll dead_end
        spread_rumors spread_rumours spreading_rumors spreading_rumours went_wrong wrong_with one_of missing_you
        missing_the missing_my missing_out""",
    Plain.SMALL: "u.s. a.m. p.m. st. mt. gov. dr. mr. amid despite along across says say said",
    Plain.COMMA: ", ( ) [ ] where while but",
    Plain.STOP: ". ! ; | … •",
    Toll.DEAD: """dead died die dies deaths death fatalities fatality perished perish drowned drown lives_lost
        lost_their_lives lose_their_lives lost_lives to_death""",
    Toll.INJURED: "injuries hurt",
    Toll.MISSING: "missing unaccounted",
    Toll.TRAPPED: "trapped",
    Toll.EVACUATED: "evacuees flee fled displaced forced_from forced_to_evacuate forced_to_flee",
    Toll.KILLED: "killed",
    Toll.WOUNDED: "injured wounded",
    Toll.MOVED: "evacuated",
    Toll.KILLS: "kills kill killing",
    Toll.INJURES: "injures injure injuring wounds wound wounding",
    Toll.TRAPS: "traps trapping",
    Toll.EVACUATES: "evacuate evacuates evacuating evacuation_of displaces",
    Toll.DEAD_COUNT: """toll death_toll deathtoll death_count body_count number_of_dead number_of_deaths
        number_of_fatalities number_killed number_of_people_killed""",
    Toll.INJURED_COUNT: """injury_toll injured_toll injury_count number_of_injured number_injured number_of_wounded
        number_of_injuries number_of_people_injured""",
    Toll.MISSING_COUNT: "number_of_missing number_missing number_of_people_missing",
    Toll.TRAPPED_COUNT: "number_of_trapped number_trapped number_of_people_trapped",
    Toll.EVACUATED_COUNT: "number_of_evacuees number_evacuated number_of_people_evacuated",
    Toll.CLAIMS: "claims claimed claim claiming",
    Toll.LIVES: "lives",
    Toll.NUMERAL: " ".join([*NUMERALS, *(scale for scale in SCALES if len(scale) > 1), COMPOUNDS, VAGUE]),
    Toll.AT_LEAST: "at_least atleast at-least no_fewer_than no_less_than",
    Toll.MORE_THAN: "more_than over above upwards_of >",
    Toll.OR_MORE: "+ plus or_more",
    Toll.ABOUT: """about around some nearly almost roughly approximately approx close_to estimated an_estimated ~
        nears nearing approaches""",
    Toll.UP_TO: "up_to upto as_many_as",
    Toll.FEARED: "feared presumed believed possibly may_have might_have may_be feared_to believed_to thought_to",
    Toll.PEOPLE: """people ppl persons person others other victims residents civilians passengers workers miners
        villagers individuals souls patients""",
    Toll.GROUP: """children child kids kid babies baby infants students pupils teachers women woman men man girls
        girl boys boy teens teenagers firefighters firefighter firemen responders officers officer policemen cops
        soldiers tourists foreigners nationals americans britons journalists suspects gunman attackers militants
        terrorists members bodies""",
    Toll.UNIT: """families households homes houses buildings towns villages schools hospitals cars animals dogs
        cats cattle cows horses birds days day hours hour hrs minutes mins weeks week months years year yr yrs
        times km miles feet percent % am pm /""",
    Toll.LABEL: """# no. suspect $ £ € ₹ rs route highway hwy flight platform terminal ward block room floor level
        zone category cat magnitude age aged day january february march april june july august september october
        november december jan feb apr aug sept oct nov dec""",
    Toll.LINK: """are is were was r have has had been be being now still already reported reportedly confirmed
        officially found left remain remains said_to declared pronounced known listed_as got stands reaches reached
        hits hit touches put puts safely shot burnt burned crushed""",
    Toll.TOTAL: "total a_total_of in_all in_total so_far altogether overall",
    Toll.RISES: """rises rise rose risen rising climbs climbed climbing jumps jumped soars soared mounts grows grew
        increases increased raised raises goes_up is_up_to now_up_to""",
    Toll.LOWERS: "down lower lowered lowers reduced downgraded drops dropped falls fell cut",
    Toll.PASSES: "tops topped passes passed surpasses surpassed exceeds exceeded crosses crossed past",
    Toll.TO: "to",
    Toll.FROM: "from",
    Toll.IN: "in at near",
    Toll.COLON: ": =",
    Toll.DASH: "- – —",
    Toll.PART: "more another additional further new seriously critically severely badly slightly serious minor alone",
    Toll.INCLUDING: "including incl includes of_whom of_them of_which among_them among_the of_those",
    Toll.QUESTION: "?",
    Toll.DOUBT: "is_it_true is_this_true can_anyone_confirm can_someone_confirm",
    Toll.DENIAL: DENIAL,
    Toll.NOT: "not no never no_one isn't aren't wasn't weren't didn't",
    Toll.SUPPOSED: """if could would will might may imagine suppose expected expects likely predicted forecast
        drill exercise simulation movie every_year each_year per_year a_year annually every_day daily""",
    Toll.PAST: "last_year last_year's years_ago year_ago months_ago last_month anniversary on_this_day back_in",
    Toll.REVISED: """revised revise revises revising corrected corrects correction double_counted double-counted
        counted_twice""",
    Toll.OFFICIAL: """official officials police authorities minister ministry government govt mayor governor
        coroner sheriff examiner red_cross""",
    Toll.FREED: "rescued freed saved found_alive found_safe located",
    Toll.APPEAL: "sos please_help pls_help need_help needs_help need_rescue needs_rescue",
    Toll.COMMON: """breaking update updated news live latest video photos watch report reports deadly massive huge
        major powerful strong twin serial double second super tropical flash severe terror suicide building factory
        plant train bus plane gas city town hospital area region monday tuesday wednesday thursday friday saturday
        sunday today tonight world damn disaster tragedy attack attacks accident""",
}

HAZARDS = (
    "earthquake earthquakes quake quakes tremor aftershock tsunami",
    """flood floods flooding rain rains storm storms typhoon hurricane cyclone superstorm tornado tornadoes twister
    landslide mudslide""",
    "blast blasts explosion explosions bomb bombs bombing bombings fire fires wildfire wildfires blaze",
    "collapse collapses collapsed",
    "crash derailment derails derailed collision",
    "shooting shootings gunfire",
    "airstrike airstrikes drone shelling war",
    "flu virus outbreak cholera",
)

CALLS: dict[int, str] = {
    Plain.WORD: """cold_blooded water_level water_levels flood_water flood_waters fast_food stuck_in_traffic
        stuck_at_work stuck_in_my_head stuck_with stuck_inside need_to needs_to needed_to need_for_speed in_need
        help_me_understand help_desk god_help_us lord_help_us rescue_workers rescue_efforts rescue_operations
        no_water_damage""",
    Plain.SMALL: "dr. mr. mrs. brgy. no.",
    Plain.COMMA: ", : ( )",
    Plain.STOP: ". ! ? ; |",
    Call.RESCUE: "rescue rescuing rescuers rescued_asap evacuation boat boats helicopter airlift",
    Call.GEAR: "sandbags life_jackets life_vests ropes pump pumps generator generators",
    Call.MEDICINE: """medicine medicines medication medications meds insulin oxygen dialysis antibiotics inhaler
        doctor doctors nurse nurses medic medics medical ambulance ambulances first_aid bandages""",
    Call.BLOOD: "blood platelets plasma blood_donors",
    Call.WATER: "water food foods milk formula rice meals groceries canned_goods",
    Call.SHELTER: """shelter tent tents blankets tarps tarpaulins cots bedding housing accommodation place_to_stay
        somewhere_to_stay place_to_sleep somewhere_to_sleep""",
    Call.SUPPLIES: "supplies relief_goods",
    Call.HELP: "help assistance",
    Call.NEEDS: """need needs needing in_need_of require requires requesting asking_for looking_for begging_for
        please_send pls_send plz_send please_bring pls_bring running_out_of ran_out_of run_out_of running_low_on
        short_of shortage_of waiting_for please_donate pls_donate""",
    Call.NEEDS_NOW: "in_dire_need_of in_urgent_need_of urgently_need urgently_needs badly_need badly_needs",
    Call.NEEDED: "needed required wanted shortage requirement running_low running_out",
    Call.LACKS: "no without w/o out_of send",
    Call.THIRST: "nothing_to_eat nothing_to_drink",
    Call.PERIL: """trapped marooned under_the_rubble under_rubble buried_under buried_in buried_alive can't_get_out
        cannot_get_out cant_get_out pinned_under""",
    Call.STUCK: "stuck stranded drowning pinned buried",
    Call.CRY: """sos s.o.s 🆘 mayday help_us help_me save_us rescue_us please_help pls_help plz_help help_please
        help_pls please_rescue pls_rescue plz_rescue send_help not_been_rescued not_yet_rescued not_rescued
        need_to_be_rescued needs_to_be_rescued need_to_be_evacuated needs_to_be_evacuated""",
    Call.SELF: "i i'm im we we're my our us me friend neighbor neighbour",
    Call.FRAIL: """baby babies infant newborn child children kids elderly senior seniors grandma grandmother
        grandpa grandfather pregnant disabled wheelchair patient patients diabetic sick injured""",
    Call.DANGER: """urgent urgently asap immediately immediate emergency critical badly desperately rising roof
        rooftop attic rubble bleeding unconscious dying""",
    Call.ADDRESS: """street st st. road rd avenue ave lane ln blvd boulevard village barangay brgy subd subdivision
        hospital clinic school church apartment apartments apt block floor camp colony address location""",
    Call.PLEA: "please pls plz rt retweet share spread omg",
    Call.AGAIN: "again still",
    Call.IF: """if in_case people_needing those_needing anyone_needing anyone_in_need those_in_need anyone_who
        anybody_who those_who people_who who_need who_needs for_those for_anyone whoever does_anyone_need
        anyone_need anyone_needs do_you you_need u_need you_may you_might don't dont doesn't didn't do_not does_not
        not no_longer no_need no_more no_one nobody may_be might thought""",
    Call.OFFER: """offers providing available free open_for opened_its spare distributing delivering delivered
        willing_to""",
    Call.GIVES: """offering we_offer i_can_offer we_can_offer i_can_provide we_can_provide have_room can_host
        happy_to_help we_have_spare we_have_plenty we_have_free""",
    Call.DONE: """rescued freed pulled_from saved safe_now now_safe are_safe is_safe all_safe was_trapped
        were_trapped was_stuck were_stuck was_stranded were_stranded been_evacuated resolved fulfilled restored
        survived""",
    Call.NEWS: """officials authorities police says said reported reports reportedly breaking news video photos
        toll killed dead feared hundreds thousands dozens scores crews firefighters""",
    Call.MONEY: "donate donation donations fund funds fundraiser money cash $ £ paypal proceeds charity",
    Call.PRAYER: "pray prayers praying prayer thoughts god bless lol lmao haha",
    Call.ANIMAL: "dog dogs cat cats pet pets horse horses animal animals kitten cattle livestock",
    Call.DENIAL: DENIAL,
}

CHATTER = """breaking update urgent alert news omg wow please retweet share spread help sos asap pray prayers http
https htt ht cont cc"""

_NAME = r"[A-Z][\w'’-]{0,30}"
_NO_NAME = r"""(?!(?i:call|contact|please|pls|plz|rt|we|i|need\w*|help|no|sos|urgent|the|for|at|in|on|near|of|and|with
    |people|others|kids|family|trapped|stranded|stuck|days?|hours?|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b)"""
_STREET = r"""(?i:st|street|rd|road|ave|avenue|lane|ln|blvd|boulevard|village|subd|subdivision|hospital|clinic
    |school|church|apartments|camp|colony|bridge|ext|city|center|centre)\b"""
# A full stop ends a place unless it ends an abbreviation.
_GAP = r"(?: (?: (?<=\b[A-Z]) | (?<=\b(?i:st)) | (?<=\b(?i:ave|sto)) | (?<=\b(?i:brgy|subd)) ) \.\ ? | ,\ ? | \ )"
_MORE_NAMES = rf"(?: {_GAP} {_NO_NAME} {_NAME} ){{0,8}}"
_PLACES = tuple(
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        r"(?i:\b(?:address|location|addr|loc)) \ ?:\ ? ([^.;!?|]{3,80}?) (?=[.;!?|] | ,?\ (?i:call|contact) | $)",
        rf"\b[Aa]t \ ?:\ ? ({_NAME} {_MORE_NAMES})",
        rf"""( \#? (?<![\w-]) \d{{1,5}}[A-Za-z]? \ (?: {_NO_NAME} \w{{1,20}} (?!,) {_GAP} ){{1,4}}
            {_STREET} {_MORE_NAMES} )""",
        rf"\b( (?: {_NO_NAME} {_NAME} \ ){{1,4}} {_STREET} {_MORE_NAMES} )",
        rf"\b( {_NO_NAME} \w{{5,20}} \ (?:st|ave) \b {_MORE_NAMES} )",
        rf"(?: \b(?:at|in|near) | \ @ ) \ (?:the\ )? \#? ( (?:\d{{1,5}}\ )? {_NO_NAME} {_NAME} {_MORE_NAMES} )",
    )
)


def places(cleaned: str, folded: str) -> list[tuple[int, int]]:
    return [found.span(1) for pattern in _PLACES if (found := pattern.search(cleaned))]


ENGLISH = Vocabulary(
    numerals={**NUMERALS, "half": Fraction(1, 2)},
    scales=SCALES,
    number_fillers="a and",
    short_scales=False,
    tolls=TOLLS,
    hazards=HAZARDS,
    place_endings=(),
    calls=CALLS,
    denial=any_of(DENIAL, whole_words=True),
    chatter=CHATTER,
    places=places,
)
