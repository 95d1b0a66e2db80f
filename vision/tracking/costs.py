"""Every cost and threshold by which sightings are given to models. A cost is a negative log likelihood."""

# A sighting's log odds.
SURE_ODDS = 2.5  # below this, a model is doubtful
LIKELY_ODDS = 0.0  # below this, a base is never claimed by itself
LEAST_ODDS = -3.0  # below this, not even beside its fellows
MOST_ODDS = 4.0  # beyond this, better odds hardly make a sighting likelier to be a given model
FAMILIAR_ODDS = 1.0  # added for looking like a model that is already known, or a likely one of its group
NEW_ODDS, TRUE_SIZE_ODDS = 1.0, 0.5  # and for standing where nothing did, and for being just the size of its base
RECOGNISED_ODDS = 4.0  # added for having both the size and the paint of a model that has left its place
ROSTER_ODDS = 4.5  # how much likelier a sighting is to be a model when the table lacks one of its size
UNSEEN_ELSEWHERE_ODDS = 2.5  # taken off when another view sees bare ground in its place

# Size and shape.
SIZE_NOISE, SIZE_NOISE_CM = 0.02, 0.05  # beside the network's own doubt
GUESSED_SIZE_NOISE = 0.45  # of a base that an army list did not give
MOST_SHAPE_COST, MOST_LENGTH_COST = 5.0, 2.0  # for round against square, and for long against not
TRUE_SIZE, FITTING_SIZE = 0.5, 3.0  # a size cost below these is a close match, and a match
ODD_SIZE = 6.0  # with no roster, a base that costs more than this is not of a common size
CLEAR_SIZE = 1.0  # the margin over the next size, below which the size is in doubt
POPULAR_SIZE = 0.7  # times the log of how many others on the table have it

# Looks, which are colours in Lab.
LOOK_SPREAD = 14.0  # between models of one group
UNLIKE = 1.5  # times the log of the squared distance in spreads
OTHER_THING = 3.0  # in spreads: it does not look like the scenery that was there

# Models that stay.
STAY_CM, STAY_SHARE = 0.6, 0.05  # how far from its place one is sought, and that share of its length on top
EXACT_CM, ROUGH_CM = 0.4, 2.0  # the same, for positions that may have been typed
STAY_UNCHANGED, STAY_CHANGED = -5.0, -2.0  # where the picture has not changed, and where it has
SHIFT_SIGMAS = 2.5  # a shift of less is noise
LEAST_SHIFT_CM, LEAST_SHIFT_ELSEWHERE_CM = 0.2, 0.6  # and so is this, from the same viewpoint and from another
SHARPER = 0.7  # a measurement with this share of the old error bar replaces the old place

# Shares of a base, or of the ring around it.
UNCHANGED, CHANGED, NEW = 0.1, 0.3, 0.2
OCCUPIED, PARTLY_COVERED, COVERED = 0.5, 0.2, 0.35

# Models that move: the reluctance to believe it, by what has become of their old place.
FROM_BARE_GROUND = 0.0
WITH_ITS_GROUP = 2.0
WITHOUT_ITS_GROUP = 3.0  # on top, if most of it stayed while another group left
NOT_THE_ACTING_GROUP = 3.0
FROM_OUT_OF_VIEW = 4.0
FROM_UNDER_SOMETHING = 5.5
FROM_UNCHANGED_GROUND = 6.5
MOVE_CM = 30.0  # a usual move
OUT_OF_STEP, STEP_SPREAD_CM = 0.6, 8.0  # how far from its group's own step a model may end

# Models that appear.
ARRIVING = 2.0
FELLOWS_CM = 10.0  # how far from its group, or its transport, one usually appears
BESIDE_CM = 6.0  # a weak sighting needs a sure one of its group this near

# Groups and sides.
GROUP_CM, SIDE_CM = 5.0, 25.0  # how far each typically spreads
SIDE_NEAR_ITS_EDGE = 6.0  # the cost of deploying at the opposite one
STRAY = 1.5  # times the log of the squared distance from its group
ALIKE_SIZES = 0.22  # in log length

# Two views of one base.
SAME_BASE_CM, SAME_BASE_COST = 0.25, 7.0  # how closely their rays meet, and the most that the pairing may cost
OTHER_LEVEL, HIGHEST_CM = 4.0, 15.0  # the cost of a level that the traced terrain does not give, and its limit
