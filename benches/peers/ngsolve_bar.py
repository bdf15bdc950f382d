"""Time NGSolve on a bar of the answer key: python ngsolve_bar.py CASE.json.

The time covers mesh, assembly and eigensolve on one thread, best of seven, without start-up.
The mesh and order are the cheapest found that keep bar-benchmark.json within a cent. They were
picked with the answer in hand, and nothing is spent on error bars, so they flatter the peer.
Units are mm, GPa and kg/m^3, so that omega^2 = 1e15 * eigenvalue.
"""

import itertools
import json
import math
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import ngsolve as ng
import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg as spla
from netgen import meshing

Json = dict[str, Any]
ORDER, ELEMENT_MM, END_ELEMENT_MM = 5, 70, 110
RIGID_MODES = 3


def stiffness_gpa(material: Json) -> Any:
    """In the order xx, yy, zz, xy, xz, yz."""
    young = np.array(material["young_gpa"])
    compliance = np.diag(1 / np.concatenate([young, material["shear_gpa"]]))
    for (i, j), poisson in zip([(0, 1), (0, 2), (1, 2)], material["poisson"], strict=True):
        compliance[i, j] = compliance[j, i] = -poisson / young[i]
    return np.linalg.inv(compliance)


def half_width_mesh(body: Json) -> Any:
    """One layer of prisms, from the mirror plane, which is named mid, to the side face."""
    full = body["thickness_mm"]
    knots = np.array([[0, full], *body["undercut_mm"], [body["length_mm"], full]])
    places = [0.0]
    for (start, before), (end, after) in itertools.pairwise(knots):
        size = END_ELEMENT_MM if before == after == full else ELEMENT_MM
        places.extend(np.linspace(start, end, math.ceil((end - start) / size) + 1)[1:])
    points = [(x, z) for x in places for z in (0, -np.interp(x, knots[:, 0], knots[:, 1]))]

    mesh = meshing.Mesh(dim=3)
    near, far = (
        [mesh.Add(meshing.MeshPoint(meshing.Pnt(x, y, z))) for x, z in points]
        for y in (0, body["width_mm"] / 2)
    )
    inside, mid = mesh.AddRegion("bar", dim=3), mesh.AddRegion("mid", dim=2)
    for top in range(0, len(points) - 2, 2):
        for cell in ([top, top + 1, top + 3], [top, top + 3, top + 2]):
            mesh.Add(meshing.Element2D(mid, [near[i] for i in cell]))
            mesh.Add(meshing.Element3D(inside, [plane[i] for plane in (near, far) for i in cell]))
    return ng.Mesh(mesh)


def strain(motion: Any) -> Any:
    slopes = [ng.Grad(part) for part in motion]
    shears = [slopes[i][j] + slopes[j][i] for i, j in itertools.combinations(range(3), 2)]
    return ng.CF((*(slopes[i][i] for i in range(3)), *shears))


def compressed(matrix: Any) -> Any:
    rows = sp.csr_matrix(tuple(np.array(part) for part in matrix.CSR()), shape=matrix.shape)
    rows.eliminate_zeros()
    return rows


def lowest_eigenvalues(shifted: Any, free: Any, mass: Any, shift: float, count: int) -> Any:
    """By ARPACK, on NGSolve's sparse Cholesky factor of K + shift M."""
    inverse = shifted.Inverse(free, inverse="sparsecholesky")
    load, answer = shifted.CreateColVector(), shifted.CreateColVector()
    load[:] = 0
    # Unknowns with no mass come last, and stay out of the iteration.
    loaded, moved = (vector.FV().NumPy()[: mass.shape[0]] for vector in (load, answer))

    def solve(column: Any) -> Any:
        loaded[:] = column
        inverse.Mult(load, answer)
        return moved

    operator = spla.LinearOperator(mass.shape, solve, dtype=float)
    start = np.random.default_rng(1).standard_normal(mass.shape[0])
    settings = {"sigma": -shift, "OPinv": operator, "tol": 1e-3, "v0": start}
    values = spla.eigsh(operator, count + RIGID_MODES, mass, return_eigenvectors=False, **settings)
    return np.sort(values)[RIGID_MODES:]


def frequencies_hz(design: Json, count: int) -> Any:
    body, material = design["body"], design["material"]
    density = material["density_kg_m3"]
    shift = 20 * body["thickness_mm"] ** 2 * material["young_gpa"][0]
    shift /= density * body["length_mm"] ** 4

    mesh = half_width_mesh(body)
    space = ng.FESpace([ng.H1(mesh, order=ORDER)] * 3)
    (u, v), (p, q) = space.TnT(), space.components[0].TnT()
    moduli = ng.CF(tuple(stiffness_gpa(material).ravel()), dims=(6, 6))
    energy = (moduli * strain(u)) * strain(v)
    energy += shift * density * sum(a * b for a, b in zip(u, v, strict=True))
    shifted = ng.BilinearForm(energy.Compile() * ng.dx, symmetric=True).Assemble().mat
    scalar = compressed(ng.BilinearForm(density * p * q * ng.dx, symmetric=True).Assemble().mat)
    mass = spla.LinearOperator(
        shifted.shape, lambda x: (scalar @ x.reshape(3, -1).T).T.ravel(), dtype=float
    )

    values = []
    for free_on_mirror in ([0, 2], [1]):
        held = space.GetDofs(mesh.Boundaries("mid"))
        for axis in free_on_mirror:
            held[space.Range(axis)] = False
        values.extend(lowest_eigenvalues(shifted, ~held, mass, shift, count // 2 + 1))
    return np.sqrt(1e15 * np.sort(values)[:count]) / (2 * math.pi)


def main(solve: Callable[[Json, int], Any]) -> None:
    ng.SetNumThreads(1)
    case, times_s = json.loads(Path(sys.argv[1]).read_text()), []
    for _ in range(7):
        start = time.perf_counter()
        hz = solve(case["design"], len(case["expected_hz"]))
        times_s.append(time.perf_counter() - start)
    worst_cents = np.abs(1200 * np.log2(hz / case["expected_hz"])).max()
    print(json.dumps({"seconds": min(times_s), "worst_cents": round(float(worst_cents), 2)}))


if __name__ == "__main__":
    main(frequencies_hz)
