"""A block's or plain bar's modes by NGSolve: python ngsolve_block.py CASE.json ORDER SIZE_MM.

It takes tunnels, a clamped end at x = 0, and held patches (see docs/reference/bodies.md). Its
tetrahedra follow every tunnel and patch, and are graded towards the edges of a clamped end.
Units are mm, GPa and kg/m^3, so that omega^2 = 1e15 * eigenvalue.
"""

import json
import math
import os
import sys
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import ngsolve as ng
import numpy as np
import scipy.sparse.linalg as spla
from netgen import occ
from ngsolve_bar import Json, stiffness_gpa

SHIFT = (2 * math.pi * 1000) ** 2 / 1e15
MODES = 12
RIGID_MODES = 6


def mesh_of(body: Json, supports: list[Json], size_mm: float) -> Any:
    box = body.get("size_mm") or [body[f"{side}_mm"] for side in ("length", "width", "thickness")]
    block = occ.Box((0, 0, 0), tuple(box))
    for tunnel in body.get("tunnels", []):
        axis, start = "xyz".index(tunnel["axis"]), list(tunnel["center_mm"])
        start.insert(axis, -1)
        way = (occ.X, occ.Y, occ.Z)[axis]
        block -= occ.Cylinder(tuple(start), way, tunnel["radius_mm"], box[axis] + 2)
    pieces = []
    for index, support in enumerate(supports):
        if "at_mm" not in support:
            end = block.faces.Min(occ.X)
            end.name, end.edges.hpref = "clamped", 1
            continue
        (x, y), radius = support["at_mm"], support.get("radius_mm", 3)
        if body["type"] == "bar":
            grip = occ.Box((x - radius, -1, -1), (x + radius, box[1] + 1, box[2] + 1))
        else:
            grip = occ.Cylinder((x, y, -1), occ.Z, math.sqrt(2) * radius, box[2] + 2)
        pieces.append((block * grip).mat(f"patch{index}"))
        block -= grip
    geometry = occ.OCCGeometry(occ.Glue([block, *pieces]))
    mesh = ng.Mesh(geometry.GenerateMesh(maxh=size_mm, curvaturesafety=1.2, grading=0.7))
    if len(pieces) < len(supports):
        mesh.RefineHP(3, 0.2)
    return mesh


def held_motions(space: Any, region: Any, support: Json, fades: bool) -> list[Any]:
    """What must be zero, from the rigid motion that fits a patch best."""

    def mean(field: Any) -> Any:
        return (
            np.array(ng.Integrate(share * field, space.mesh, order=10, definedon=region)) / volume
        )

    def functional(weight: Any) -> Any:
        inside = ng.dx(definedon=region, bonus_intorder=5)
        form = ng.LinearForm(share * weight * space.TestFunction() * inside).Assemble()
        return form.vec.FV().NumPy() / volume

    place, axes = ng.CF((ng.x, ng.y, ng.z)), [ng.CF(tuple(axis)) for axis in np.eye(3)]
    (x, y), radius = support["at_mm"], support.get("radius_mm", 3)
    share = (1 - ((ng.x - x) ** 2 + (ng.y - y) ** 2) / (2 * radius**2)) ** 2 if fades else 1
    volume = ng.Integrate(share, space.mesh, order=10, definedon=region)
    centre = mean(place)
    swings = [ng.Cross(axis, place - ng.CF(tuple(centre))) for axis in axes]
    inertia = [[mean(a * b) for a in swings] for b in swings]
    shift = np.array([functional(axis) for axis in axes])
    turn = np.linalg.solve(inertia, np.array([functional(swing) for swing in swings]))
    if support["type"] == "clamped":
        return [*shift, *turn]
    return list(shift + np.cross(turn.T, [*(support["at_mm"] - centre[:2]), 0]).T)


def solve(design: Json, order: int, size_mm: float) -> Json:
    material, supports = design["material"], design.get("supports", [])
    if "shear_gpa" not in material:
        shear = material["young_gpa"] / (2 + 2 * material["poisson"])
        material |= {key: [material[key]] * 3 for key in ("young_gpa", "poisson")}
        material["shear_gpa"] = [shear] * 3
    mesh = mesh_of(design["body"], supports, size_mm)
    mesh.Curve(order)
    space = ng.VectorH1(mesh, order=order, dirichlet="clamped")
    u, v = space.TnT()
    strains = [
        ng.CF((g[0, 0], g[1, 1], g[2, 2], g[0, 1] + g[1, 0], g[0, 2] + g[2, 0], g[1, 2] + g[2, 1]))
        for g in (ng.Grad(u), ng.Grad(v))
    ]
    hooke = ng.CF(tuple(stiffness_gpa(material).ravel()), dims=(6, 6))
    inertia = material["density_kg_m3"] * u * v
    energy = ((hooke * strains[0]) * strains[1] + SHIFT * inertia).Compile()
    shifted = ng.BilinearForm(energy * ng.dx, symmetric=True).Assemble()
    mass = ng.BilinearForm(inertia * ng.dx, symmetric=True).Assemble()
    inverse = shifted.mat.Inverse(space.FreeDofs(), inverse="sparsecholesky")
    given, result = (mass.mat.CreateColVector() for _ in range(2))

    def times(matrix: Any, vector: Any) -> Any:
        given.FV().NumPy()[:] = vector
        result.data = matrix * given
        return result.FV().NumPy().copy()

    is_solid = design["body"]["type"] == "solid"
    rows = np.array(
        [
            row
            for index, support in enumerate(supports)
            if "at_mm" in support
            for row in held_motions(space, mesh.Materials(f"patch{index}"), support, is_solid)
        ]
    ).reshape(-1, space.ndof)
    responses = np.array([times(inverse, row) for row in rows]).reshape(-1, space.ndof).T
    reactions = responses @ np.linalg.pinv(rows @ responses, hermitian=True)

    def held_inverse(load: Any) -> Any:
        free = times(inverse, load)
        return free - reactions @ (rows @ free)

    shape = (space.ndof, space.ndof)
    solver = spla.LinearOperator(shape, held_inverse, dtype=float)
    weights = spla.LinearOperator(shape, lambda vector: times(mass.mat, vector), dtype=float)
    values, _ = spla.eigsh(
        solver, MODES + RIGID_MODES, weights, sigma=-SHIFT, OPinv=solver, tol=1e-7
    )
    hz = np.sqrt(1e15 * np.sort(values[values > 1e-5 * SHIFT])[:MODES]) / (2 * math.pi)
    return {"hz": hz.round(4).tolist(), "unknowns": space.ndof}


if __name__ == "__main__":
    ng.SetHeapSize(200_000_000)
    case = json.loads(Path(sys.argv[1]).read_text())
    print(json.dumps(solve(case.get("design", case), int(sys.argv[2]), float(sys.argv[3]))))
