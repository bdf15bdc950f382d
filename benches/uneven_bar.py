"""A wooden bar whose stiffness and density change along it, solved in plane stress.

It shares no code with the product, and no assumption but elasticity: the elements are nine-node
quadrilaterals in the side view, and there is no air and no cord hole.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.linalg import eigsh

Floats = NDArray[np.float64]

COLUMNS = 120
ROWS = 2
# The places along the bar at which its thickness, width and wood are given.
SHARES = np.linspace(0, 1, 2 * COLUMNS + 1)
POINTS, WEIGHTS = np.polynomial.legendre.leggauss(3)
VALUES = np.stack([POINTS * (POINTS - 1) / 2, 1 - POINTS**2, POINTS * (POINTS + 1) / 2], 1)
SLOPES = np.stack([POINTS - 0.5, -2 * POINTS, POINTS + 0.5], 1)
SHAPES = np.kron(VALUES, VALUES)
GRADIENTS = np.stack([np.kron(SLOPES, VALUES), np.kron(VALUES, SLOPES)], 1)
GRID = np.arange(len(SHARES) * (2 * ROWS + 1)).reshape(len(SHARES), -1)
ELEMENTS = np.array(
    [
        GRID[2 * column : 2 * column + 3, 2 * row : 2 * row + 3].ravel()
        for column in range(COLUMNS)
        for row in range(ROWS)
    ]
)


@dataclass
class UnevenBar:
    """Each array has a value for every one of SHARES."""

    length_mm: float
    thickness_mm: Floats
    width_mm: Floats
    young_gpa: Floats
    shear_gpa: Floats
    density_kg_m3: Floats

    @property
    def places_mm(self) -> Floats:
        return SHARES * self.length_mm

    def mass_g(self) -> float:
        per_mm = self.thickness_mm * self.width_mm * self.density_kg_m3 * 1e-6
        return float(np.trapezoid(per_mm, self.places_mm))

    def saw(self, left_mm: float, right_mm: float) -> None:
        before_mm = self.places_mm
        self.length_mm -= left_mm + right_mm
        for name in ("thickness_mm", "width_mm", "young_gpa", "shear_gpa", "density_kg_m3"):
            setattr(self, name, np.interp(self.places_mm + left_mm, before_mm, getattr(self, name)))

    def add_mass(self, at_mm: float, across_mm: float, grams: float) -> None:
        """Spreads a weight, or a pocket if it is negative, with no change of stiffness."""
        spread = self.hollow(at_mm, across_mm)
        per_mm = grams * spread / np.trapezoid(spread, self.places_mm)
        self.density_kg_m3 = self.density_kg_m3 + 1e6 * per_mm / self.thickness_mm / self.width_mm

    def hollow(self, at_mm: float, across_mm: float) -> Floats:
        """1 at a place, and fading evenly to 0."""
        return np.maximum(1 - np.abs(self.places_mm - at_mm) / (across_mm / 2), 0)

    def bending_hz(self, count: int) -> list[float]:
        levels = np.linspace(-1, 0, 2 * ROWS + 1)
        x_m = np.repeat(self.places_mm, len(levels)) / 1e3
        z_m = np.outer(self.thickness_mm, levels).ravel() / 1e3
        corners = np.stack([x_m, z_m], 1)[ELEMENTS]
        jacobians = np.einsum("qan,enb->eqab", GRADIENTS, corners)
        gradients = np.linalg.solve(jacobians, GRADIENTS[None])

        def at_points(along: Floats) -> Floats:
            values: Floats = np.repeat(along, len(levels))[ELEMENTS] @ SHAPES.T
            return values

        volumes = np.linalg.det(jacobians) * np.kron(WEIGHTS, WEIGHTS) * at_points(self.width_mm)
        volumes /= 1e3
        strains = np.zeros((*volumes.shape, 3, 18))
        strains[..., 0, :9] = strains[..., 2, 9:] = gradients[:, :, 0]
        strains[..., 1, 9:] = strains[..., 2, :9] = gradients[:, :, 1]
        # Across the grain it is a tenth as stiff, and Poisson's ratio is 0.4.
        along_pa = at_points(self.young_gpa) * 1e9 / (1 - 0.4**2 / 10)
        moduli = along_pa[..., None, None] * np.array([[1, 0.04, 0], [0.04, 0.1, 0], [0, 0, 0]])
        moduli[..., 2, 2] = at_points(self.shear_gpa) * 1e9
        stresses = (moduli * volumes[..., None, None]) @ strains
        stiffness = (strains.swapaxes(-1, -2) @ stresses).sum(1)
        scalar = np.einsum("eq,qm,qn->emn", volumes * at_points(self.density_kg_m3), SHAPES, SHAPES)
        unknowns = np.concatenate([2 * ELEMENTS, 2 * ELEMENTS + 1], 1)
        places = (np.repeat(unknowns, 18, 1).ravel(), np.tile(unknowns, 18).ravel())
        k, m = (
            coo_array((blocks.ravel(), places)).tocsc()
            for blocks in (stiffness, np.kron(np.eye(2), scalar))
        )
        squares, shapes = eigsh(k, count + 5, m, sigma=-1e4, v0=np.cos(np.arange(k.shape[0])))
        is_bending = (shapes[1::2] ** 2).sum(0) > (shapes[::2] ** 2).sum(0)
        hz = np.sqrt(squares[is_bending & (squares > 1e3)]) / (2 * np.pi)
        return sorted(map(float, hz))[:count]
