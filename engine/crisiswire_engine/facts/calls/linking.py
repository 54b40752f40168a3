"""Which wordings are one call. Each joins an earlier call or starts its own, so no later post ever moves it.

Two calls shown for one incident cost a glance, and one shown for two hides somebody. So any sign of another door,
street, place or number keeps wordings apart.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crisiswire_engine.facts.calls.wordings import ANY_KIND, CONTACTS, LOCAL_PART, WORD_BITS, Rows
from crisiswire_engine.facts.records import DAY
from crisiswire_engine.kernel import Hashes, Ints, Mask
from crisiswire_engine.labels import Flag

NEAR_SAME, ALIKE, RELATED = 0.8, 0.5, 0.4
"""Shares of the shorter wording's words that the other has too."""
FEWEST_WORDS = 4
TENS, OPENING_DIGITS = 10 ** np.arange(16), 7
AUTHOR = 1 << 31
"""Marks an author's key. It serves as a contact, but only for the news that the author's call is answered."""
IN_DANGER = Flag.RESCUE | Flag.MISSING_PERSON
"""People who are cut off are asked for as either."""


@dataclass(slots=True)
class Incident:
    """The fullest details of any wording of a call, so that a vague wording cannot join two neighbours."""

    door: int = 0
    street: int = 0
    places: int = 0
    contacts: tuple[int, ...] = ()

    def admits(self, other: Incident) -> bool:
        same_place = nested(self.street, other.street) if other.street else nested(self.places, other.places)
        return bool(same_place and nested(self.door, other.door))

    def learn(self, other: Incident) -> None:
        self.door, self.street = self.door | other.door, self.street | other.street
        self.places, self.contacts = self.places | other.places, self.contacts or other.contacts


def link(rows: Rows) -> None:
    """Set `parent` and `root` of the rows that have no root."""
    if not (new := rows["root"] < 0).any():
        return
    rows["parent"][new] = rows["root"][new] = np.flatnonzero(new)
    later, earlier, witness = _pairs(rows, new)
    mistyped = (witness < 0) & _digit_added(rows["contacts"][later, 0], rows["contacts"][earlier, 0])
    witness = np.where(mistyped, earlier, witness)
    same_door, by_words, by_contact = _reasons(rows.take(later), rows.take(earlier), witness >= 0)
    strength = np.select([same_door, by_words, by_contact], [3, 2, 1])
    kept = np.flatnonzero(strength)
    kept = kept[np.lexsort((-strength[kept], later[kept]))]

    met = np.union1d(later[kept], np.flatnonzero(np.isin(rows["root"], rows["root"][earlier[kept]])))
    details, root = _details(rows, met), dict(zip(met.tolist(), rows["root"][met].tolist(), strict=True))
    asks = set(met[rows["flags"][met] & Flag.CALL > 0].tolist())
    calls: dict[int, Incident] = {}
    for row in met.tolist():
        if row in asks:
            calls.setdefault(root[row], Incident()).learn(details[row])
    parent: dict[int, int] = {}
    for row, other, why, holder in zip(*(c[kept].tolist() for c in (later, earlier, strength, witness)), strict=True):
        if row in parent:
            continue
        mine, call = details[row], calls[root[other]]
        if why < 3:
            helpline = why == 1 and root.get(holder) != root[other]
            known = details[other].contacts or call.contacts
            if helpline or not call.admits(mine) or not _contacts_agree(mine.contacts, known):
                continue
        parent[row], root[row] = other, root[other]
        if row in asks:
            call.learn(mine)
    joined = list(parent)
    rows["parent"][joined], rows["root"][joined] = list(parent.values()), [root[row] for row in joined]


def nested(one: Any, other: Any) -> Any:
    """One set holds the other, so they do not disagree."""
    both = one & other
    return (both == one) | (both == other)


def size(sets: Hashes) -> Ints:
    counts = np.bitwise_count(sets).astype(np.int64)
    total: Ints = counts[:, 0] + counts[:, 1] + counts[:, 2] + counts[:, 3]
    return total


def overlap(shared: Ints, one: Ints, other: Ints, whole: Ints) -> NDArray[np.float64]:
    """What share of `whole` two sets of words have in common, beyond what their bits would by chance."""
    chance = one * other / WORD_BITS
    return (shared - chance) / np.maximum(whole - chance, 1)


def _reasons(new: Rows, old: Rows, contact: Mask) -> tuple[Mask, Mask, Mask]:
    """For each pair: is it the same call by its door, by its words, by its contact?"""
    sizes, shared = (size(new["words"]), size(old["words"])), size(new["words"] & old["words"])
    alike = overlap(shared, *sizes, np.maximum(np.minimum(*sizes), FEWEST_WORDS))
    asks = (new["flags"] & Flag.CALL > 0) | new["doubtful"]
    follows = (old["flags"] & Flag.CALL > 0) & (asks | (new["flags"] & Flag.OUTCOME > 0) & (new["time"] >= old["time"]))

    streets = (new["street"] > 0) & (old["street"] > 0)
    places = np.where(streets, nested(new["around"], old["around"]), nested(new["places"], old["places"]))
    same_place = np.where(streets, nested(new["street"], old["street"]) & (places | contact | (alike >= ALIKE)), places)
    same_address = (new["address"] > 0) & (new["address"] == old["address"])
    same_door = (new["door"] > 0) & (new["door"] == old["door"]) & same_address & (same_place | contact & places)

    compatible = follows & same_place & nested(new["door"], old["door"])
    same_people = nested(new["numbers"], old["numbers"]) & nested(new["who"], old["who"])
    same_locality = (new["locality"] > 0) & (new["locality"] == old["locality"])
    same_spot = (same_address | same_locality) & (new["door"] == old["door"])
    kinds = new["flags"] & ANY_KIND, old["flags"] & ANY_KIND
    in_danger = (kinds[0] & IN_DANGER > 0) & (kinds[1] & IN_DANGER > 0)
    same_need = ((kinds[0] & kinds[1] > 0) | in_danger | new["doubtful"]) & (abs(new["time"] - old["time"]) < 2 * DAY)
    related = same_spot & np.where(asks, same_need & (alike >= RELATED), alike >= RELATED / 2)
    by_words = compatible & (same_people & (related | (alike >= NEAR_SAME)) | contact & (alike >= NEAR_SAME))
    by_words |= compatible & contact & same_spot & nested(new["who"], old["who"])
    by_contact = compatible & contact
    return follows & same_door, by_words, by_contact


def _pairs(rows: Rows, new: Mask) -> tuple[Ints, Ints, Ints]:
    """Each new row with the first and the latest earlier row that has one of its keys.

    The third column is -1 unless they share a contact, and then the other of those two rows. If that is in another
    call, the number is a helpline's or a go-between's.
    """
    number = rows["contacts"][:, 0]
    opening = number // 10 ** np.maximum(TENS.searchsorted(number, "right") - OPENING_DIGITS, 0)
    author = (rows["author"] >> 33).astype(np.int64) | AUTHOR
    keys = np.column_stack(
        [author, rows["contacts"] % LOCAL_PART, opening, rows["address"], rows["locality"], rows["phrases"]]
    )
    wanted = np.zeros(1 << 16, np.bool_)
    wanted[keys[new] & 0xFFFF] = True
    keys *= wanted[keys & 0xFFFF]
    row, column = np.nonzero(keys)
    is_contact = column <= CONTACTS
    # The row's number takes the low bits, so that one plain sort groups the keys and orders each group.
    packed = np.sort(((keys[row, column] * 2 + is_contact) << 30) + row)
    key, row = packed >> 30, packed & (1 << 30) - 1
    opens = np.diff(key, prepend=-1) != 0
    first = row[np.maximum.accumulate(np.arange(len(key)) * opens)]
    at = np.flatnonzero(~opens & new[row])
    at = at[
        (key[at] & 1 == 0)
        | (key[at] >> 1 < AUTHOR)
        | (rows["flags"][row[at]] & (Flag.CALL | Flag.OUTCOME) == Flag.OUTCOME)
    ]
    later, earlier = np.tile(row[at], 2), np.concatenate([first[at], row[at - 1]])
    holder = np.where(np.tile(key[at] & 1, 2), np.concatenate([row[at - 1], first[at]]), -1)
    order = np.argsort((later * len(rows) + earlier) * 2 + (holder < 0), kind="stable")
    later, earlier, holder = later[order], earlier[order], holder[order]
    kept = (earlier < later) & (np.diff(later * len(rows) + earlier, prepend=-1) != 0)
    return later[kept], earlier[kept], holder[kept]


def _digit_added(one: Ints, other: Ints) -> Mask:
    """A wrong digit may be a neighbour's number, but one digit too many is the same person's."""
    short, long = np.minimum(one, other), np.maximum(one, other)
    found = np.zeros(len(one), np.bool_)
    at = np.flatnonzero((short > 0) & (long > 2 * short))
    found[at] = (long[at, None] // (10 * TENS) * TENS + long[at, None] % TENS == short[at, None]).any(axis=1)
    return found


def _details(rows: Rows, wanted: Ints) -> dict[int, Incident]:
    door, street, places, contacts = (rows[name][wanted].tolist() for name in ("door", "street", "places", "contacts"))
    numbers = [tuple(filter(None, each)) for each in contacts]
    return dict(zip(wanted.tolist(), map(Incident, door, street, places, numbers, strict=True), strict=True))


def _contacts_agree(mine: tuple[int, ...], theirs: tuple[int, ...]) -> bool:
    """Two posts that each have a number of their own are two calls, whatever helpline they share."""
    if mine == theirs or not mine or not theirs:
        return True
    few, many = sorted((mine, theirs), key=len)
    return all(one in many or any(_same_number(str(one), str(other)) for other in many) for one in few)


def _same_number(one: str, other: str) -> bool:
    """But for the code in front, or for one digit that is wrong, missing or out of turn."""
    short, long = sorted((one, other), key=len)
    if long.endswith(short):
        return True
    at = next((at for at, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return swapped or long[at + 1 :] in (short[at:], short[at + 1 :])
