"""Has Detour itself load a NavMesh's .bin and walk it, and compares its paths and heights with Frostwork's exact ones.

usage: interop_detour.py FROSTWORK FOLDER [LEVEL...]. With no level, it makes one of hills, crates and a bridge.
"""

import json
import math
import random
import statistics
import subprocess
import sys
from pathlib import Path

TRIPS = 200
SIDE = 40
BOX_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
# Detour's search is not exact, and the polygons keep a little farther from walls.
USUAL_EXCESS = 1.05
LEAST_EXCESS = 0.995
# The default agent's height, times the error of the exact triangles and of the surfaces over them.
HEIGHT_ERROR = 2 * (0.125 + 0.05)

Point = list[float]


def hill(x: float, z: float) -> float:
    return 0.9 * math.sin(0.3 * x) + 0.7 * math.cos(0.25 * z + 0.1 * x)


def write_level(path: Path, dice: random.Random) -> Path:
    vertices = [(float(x), hill(x, z), float(z)) for x in range(SIDE + 1) for z in range(SIDE + 1)]
    corners = [x * (SIDE + 1) + z for x in range(SIDE) for z in range(SIDE)]
    faces = [[first, first + 1, first + SIDE + 2, first + SIDE + 1] for first in corners]
    spots = [(dice.uniform(2, SIDE - 4), dice.uniform(2, SIDE - 4)) for _ in range(25)]
    boxes = [((x, -3.0, z), (x + dice.uniform(0.3, 3), 3.0, z + dice.uniform(0.3, 3))) for x, z in spots]
    for box in [*boxes, ((5.0, 6.0, 10.0), (35.0, 6.3, 16.0))]:
        faces += [[len(vertices) + corner for corner in face] for face in BOX_FACES]
        vertices += [(box[bits & 1][0], box[bits >> 1 & 1][1], box[bits >> 2][2]) for bits in range(8)]
    lines = [f"v {x} {y} {z}" for x, y, z in vertices] + [
        "f " + " ".join(str(corner + 1) for corner in face) for face in faces
    ]
    path.write_text("\n".join(lines) + "\n")
    return path


def output(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def places(ground: Path, dice: random.Random) -> list[Point]:
    """The middles of triangles of the polygons' surfaces."""
    mesh = json.loads(ground.read_text())
    triangles = [triangle for surface in mesh["surfaces"] for triangle in surface]
    chosen = dice.choices(triangles, k=2 * TRIPS)
    return [
        [sum(mesh["vertices"][corner][axis] for corner in triangle) / 3 for axis in range(3)] for triangle in chosen
    ]


def check(frostwork: str, walker: Path, level: Path, dice: random.Random) -> None:
    folder = walker.parent
    for name in "ground.bin", "ground.json":
        output(frostwork, "navmesh", level, "-o", folder / name)
    ends = places(folder / "ground.json", dice)
    pairs = list(zip(ends[::2], ends[1::2], strict=True))
    exact = json.loads(
        output(frostwork, "query", "-", text=json.dumps({"kind": "paths", "level": str(level), "pairs": pairs}))
    )
    walks = output(
        walker, folder / "ground.bin", text="\n".join(" ".join(map(str, start + goal)) for start, goal in pairs)
    )
    excesses = []
    for (start, _), walk, length, path in zip(pairs, walks.splitlines(), exact["lengths"], exact["paths"], strict=True):
        is_reached, walked, height = map(float, walk.split())
        assert bool(is_reached) == (length is not None), (
            f"from {start}: Detour says {walk}, and the exact length is {length}"
        )
        assert abs(height - start[1]) < 0.01, f"at {start}, Detour's ground is at {height}"
        if length:
            assert abs(height - path[0][1]) < HEIGHT_ERROR, f"at {path[0]}, Detour's ground is at {height}"
            excesses.append(walked / length)
    usual = statistics.median(excesses)
    lengths = f"usually {usual:.3f} and at worst {max(excesses):.2f} times the shortest"
    print(f"Detour on {level.name}: {len(excesses)} of {TRIPS} trips have a way, {lengths}")
    assert len(excesses) > TRIPS / 10 and min(excesses) > LEAST_EXCESS and usual < USUAL_EXCESS


def main() -> None:
    frostwork, folder, dice = sys.argv[1], Path(sys.argv[2]), random.Random(1)
    folder.mkdir(parents=True, exist_ok=True)
    walker = folder / "walker"
    output(
        "c++", "-O1", "-I/usr/include/recastnavigation", Path(__file__).with_suffix(".cpp"), "-lDetour", "-o", walker
    )
    for level in [Path(name).resolve() for name in sys.argv[3:]] or [write_level(folder / "level.obj", dice)]:
        check(frostwork, walker, level, dice)


if __name__ == "__main__":
    main()
