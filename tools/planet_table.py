#!/usr/bin/env python3
"""Writes assets/planets.txt, the states of the planets and the Moon that Triptych starts from.

pip install de421 jplephem
tools/planet_table.py > assets/planets.txt
"""

import math

import de421
from jplephem import Ephemeris

FIRST_DAY = 2_415_020.5
DAYS_BETWEEN_DATES = 3652.5
DATES = 31
BODIES = ("mercury", "venus", "earth", "moon", "mars", "jupiter", "saturn", "uranus", "neptune")
OBLIQUITY = math.radians(84_381.448 / 3600)
KM_IN_AU = 149_597_870.7

HEADER = """\
# From the ephemeris DE421 of NASA's Jet Propulsion Laboratory (Folkner, Williams and Boggs),
# by tools/planet_table.py.
# Julian day (TDB), body, x y z in au, and vx vy vz in au/d, about the Sun in the ecliptic of J2000.
# From Mars outwards, a state is that of the planet with its moons."""


def barycentric_state(ephemeris: Ephemeris, body: str, day: float) -> list[float]:
    """The position and velocity in km and days, in the equatorial frame."""

    def tabulated(name: str) -> list[float]:
        position, velocity = ephemeris.position_and_velocity(name, day)
        return [float(value) for value in (*position.flat, *velocity.flat)]

    if body not in ("earth", "moon"):
        return tabulated(body)
    share = ephemeris.moon_share if body == "moon" else -ephemeris.earth_share
    return [
        both + share * apart for both, apart in zip(tabulated("earthmoon"), tabulated("moon"), strict=True)
    ]


def in_ecliptic(x: float, y: float, z: float) -> tuple[float, float, float]:
    cosine, sine = math.cos(OBLIQUITY), math.sin(OBLIQUITY)
    return x, cosine * y + sine * z, cosine * z - sine * y


def main() -> None:
    ephemeris = Ephemeris(de421)
    print(HEADER)
    for day in (FIRST_DAY + date * DAYS_BETWEEN_DATES for date in range(DATES)):
        sun = barycentric_state(ephemeris, "sun", day)
        for body in BODIES:
            own = barycentric_state(ephemeris, body, day)
            state = [(value - centre) / KM_IN_AU for value, centre in zip(own, sun, strict=True)]
            position = (f"{value:.12f}" for value in in_ecliptic(*state[:3]))
            velocity = (f"{value:.14f}" for value in in_ecliptic(*state[3:]))
            print(day, body, *position, *velocity)


if __name__ == "__main__":
    main()
