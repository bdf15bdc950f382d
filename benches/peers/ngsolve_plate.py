"""Time NGSolve on a free, thin rectangle with round holes: python ngsolve_plate.py CASE.json.

It is timed as the bar is. The element is the hybridised one of Hellan, Herrmann and Johnson, at the
cheapest mesh and order found that keep plate-benchmark.json within a cent.
"""

import math
from typing import Any

# First, since it keeps BLAS to one thread.
from ngsolve_bar import Json, compressed, lowest_eigenvalues, main

# isort: split
import ngsolve as ng
import numpy as np
from netgen import geom2d

ORDER, ELEMENT_MM = 6, 76


def curved_mesh(body: Json) -> Any:
    plan = geom2d.SplineGeometry()
    plan.AddRectangle((0, 0), (body["outline"]["width_mm"], body["outline"]["height_mm"]))
    for hole in body["holes"]:
        radius = hole["radius_mm"]
        plan.AddCircle(hole["center_mm"], radius, leftdomain=0, rightdomain=1, maxh=2 * radius)
    mesh = ng.Mesh(plan.GenerateMesh(maxh=ELEMENT_MM, grading=0.9, curvaturesafety=0.3))
    mesh.Curve(ORDER)
    return mesh


def frequencies_hz(design: Json, count: int) -> Any:
    body, material = design["body"], design["material"]
    thickness, young, poisson = body["thickness_mm"], material["young_gpa"], material["poisson"]
    density = material["density_kg_m3"] * thickness
    shift = 20 * thickness**3 * young / (density * body["outline"]["width_mm"] ** 4)

    mesh, normal = curved_mesh(body), ng.specialcf.normal(2)
    deflections = ng.H1(mesh, order=ORDER)
    moments = ng.Compress(ng.Hidden(ng.HDivDiv(mesh, order=ORDER - 1, discontinuous=True)))
    space = ng.FESpace([deflections, moments, ng.NormalFacetFESpace(mesh, order=ORDER - 1)])
    (w, m, slope), (test_w, test_m, test_slope) = space.TnT()
    curvature = 12 / (young * thickness**3) * ((1 + poisson) * m - poisson * ng.Trace(m) * ng.Id(2))
    inside = ng.InnerProduct(w.Operator("hesse") - curvature, test_m)
    inside += ng.InnerProduct(m, test_w.Operator("hesse")) + shift * density * w * test_w
    jumps = (m * normal * normal) * ((test_slope - ng.Grad(test_w)) * normal)
    jumps += (test_m * normal * normal) * ((slope - ng.Grad(w)) * normal)
    energy = inside.Compile() * ng.dx + jumps.Compile() * ng.dx(element_boundary=True)
    shifted = ng.BilinearForm(energy, symmetric=True, eliminate_hidden=True).Assemble().mat

    u, v = deflections.TnT()
    mass = compressed(ng.BilinearForm(density * u * v * ng.dx, symmetric=True).Assemble().mat)
    values = lowest_eigenvalues(shifted, space.FreeDofs(), mass, shift, count)
    return np.sqrt(1e15 * values) / (2 * math.pi)


if __name__ == "__main__":
    main(frequencies_hz)
