//! Any closed mesh, by the finite cell method on an octree that refines itself.
//!
//! The functions belong to bricks that ignore the surface, and the integrals cover only the material in each brick.
//! `docs/internals/cells.md` gives the method, and how its constants were found.
//!
//! | Module | Holds |
//! |---|---|
//! | `frame`, `symmetry` | the axes that the grid follows, and the mirrors across them |
//! | `domain` | the surface in those axes, and the first grid |
//! | `fragment`, `cell` | the surface within one cell, and the separate pieces of material there |
//! | `moments` | a piece's exact integrals |
//! | `creases` | the edges that polynomials follow badly |
//! | `division` | a choice of cells and their orders |
//! | `functions`, `space` | continuous functions on such cells, and a copy of those for each piece |
//! | `elements`, `dissection` | the matrices, and an order to eliminate them in |
//! | `tractions`, `errors`, `refining` | the error in each cell, and the next division |

mod cell;
mod creases;
mod dissection;
mod division;
pub(crate) mod domain;
pub(crate) mod elements;
mod errors;
mod fragment;
pub(crate) mod frame;
mod functions;
mod moments;
mod refining;
mod space;
pub(crate) mod symmetry;
mod tractions;
