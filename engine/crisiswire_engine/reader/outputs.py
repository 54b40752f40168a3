"""Where each of the tagger's answers stands among its outputs."""

from crisiswire_engine.labels import COUNTS, FACILITIES, STATING, Flag, Standing, Tag

# For a unit. Spans of one layer never overlap. A layer has a score for no span, one for each of its tags, and last
# one for whether the unit begins its span.
LAYERS = ((Tag.PLACE,), (Tag.ADDRESS,), tuple(tag for tag in Tag if tag not in (Tag.PLACE, Tag.ADDRESS)))
LAYER_STARTS = tuple(sum(len(tags) + 2 for tags in LAYERS[:layer]) for layer in range(len(LAYERS) + 1))
COLUMNS = {tag: LAYER_STARTS[layer] + 1 + at for layer, tags in enumerate(LAYERS) for at, tag in enumerate(tags)}
COUNT_COLUMNS, FACILITY_COLUMNS = ([COLUMNS[tag] for tag in sorted(tags)] for tags in (COUNTS, FACILITIES))
FIRST_STANDING = LAYER_STARTS[-1]
SUBSET = FIRST_STANDING + len(Standing)
UP = SUBSET + 1
UNIT_OUTPUTS = UP + 1

# For a post: a score for each flag, in the order of their bits, then one for each worth from 0 to 2.
FLAGS = len(Flag)
WORTHS = slice(FLAGS, FLAGS + 3)
POST_OUTPUTS = WORTHS.stop

KINDS_OF_CALL = Flag.RESCUE | Flag.MEDICINE | Flag.BLOOD | Flag.WATER | Flag.SHELTER | Flag.MISSING_PERSON | Flag.GOODS
NOTABLE = STATING & ~KINDS_OF_CALL
