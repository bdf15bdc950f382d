//! The outside of a body, where it is struck, heard, seen and cut.

pub(crate) mod casting;
pub(crate) mod grid_hull;
pub(crate) mod hull;
pub(crate) mod panels;
pub(crate) mod skin;
pub(crate) mod turned_hull;
pub(crate) mod zones;

use casting::Triangles;
use eigentone_mesh::TriangleMesh;
use eigentone_outline::{Fineness, Point};
use hull::Hull;
use nalgebra::Vector3;
use panels::{Panel, SurfacePoint, View};
use skin::{Skin, SkinBuilder};
use zones::Zone;

/// The fractions of its height at which a body that [has sides to strike](Surface::has_sides_to_strike)
/// is struck on those.
pub(crate) const SIDE_HEIGHTS: std::ops::Range<f64> = 0.25..0.75;

/// The outside of one piece.
pub trait Surface: Sync {
    /// The diagonal of its bounding box.
    fn size_m(&self) -> f64;

    /// The width and thickness of a strip that would carry as much air along with it.
    fn breadth_m(&self) -> [f64; 2];

    /// The place nearest to fractions of the bounding box. At an edge, the top wins.
    fn nearest(&self, fractions: [f64; 3]) -> SurfacePoint;

    /// Whether a place about half-way up is on a side, where the body is otherwise struck only on its
    /// top and its bottom.
    fn has_sides_to_strike(&self) -> bool {
        false
    }

    /// Roughly the area of [`Self::panels`].
    fn area_m2(&self) -> f64;

    /// The surface that pushes on the air, in panels about `size_m` across.
    fn panels(&self, size_m: f64) -> Vec<Panel>;

    /// The sides that [`Self::panels`] leaves out, if the body has modes that move them.
    fn side_panels(&self, _size_m: f64) -> Vec<Panel> {
        Vec::new()
    }

    /// A flat picture of the surface.
    fn view(&self) -> View;

    /// The point of the body at or nearest to a place in its picture, and three directions there.
    fn seen_at(&self, place: Point) -> (Vector3<f64>, [Vector3<f64>; 3]);

    /// The low and the high corner of the bounding box.
    fn bounds_m(&self) -> [Vector3<f64>; 2];

    /// The facets that the air meets. `size_m` is the size wanted, which a shape may overrule.
    fn hull(&self, size_m: f64) -> Hull;

    /// The material as it was drawn, whatever holds it, as one closed surface.
    fn casting_m(&self) -> Triangles;

    /// The rings round all that the body covers, in the plane of two axes. The largest comes first.
    fn silhouette(&self, axes: [usize; 2]) -> Vec<Vec<Point>> {
        TriangleMesh::of_corners(self.casting_m()).silhouette(axes)
    }

    /// A lower bound on the triangles of [`Self::casting_m`], known without making them.
    fn min_casting_triangles(&self) -> usize {
        0
    }

    /// The places from which a maker can take material; none if the body is not finished that way.
    fn thinning_zones(&self) -> Vec<Zone>;

    /// Whether [`Self::thinning_zones`] are patches on every side of the body. Each is then known by its first spot,
    /// which is its middle.
    fn has_zones_all_over(&self) -> bool {
        false
    }

    /// Stretches of a flat body's outline that can be filed back, for modes that are or are not in its plane.
    fn edge_zones(&self, _is_in_plane: bool) -> Vec<Zone> {
        Vec::new()
    }

    /// The layer between a mesh's facets and the smooth surface that they seem to stand for, if the body has facets.
    /// Each spot's area is the volume that its facets lack.
    fn facet_zone(&self) -> Option<Zone> {
        None
    }

    /// Adds the faces of [`Self::skin`], whose budget of `vertices` has given the `fineness`.
    fn add_skin(&self, builder: &mut SkinBuilder, fineness: Fineness, vertices: usize);

    /// Triangles for drawing, with roughly `vertices` on the broad faces.
    fn skin(&self, vertices: usize) -> Skin {
        let count = vertices as f64;
        let fineness = Fineness {
            size_m: (self.area_m2() / count).sqrt().max(2.0 * self.size_m() / count),
            turn: (8.0 / count.sqrt()).clamp(0.08, 0.4),
        };
        let mut builder = SkinBuilder::default();
        self.add_skin(&mut builder, fineness, vertices);
        builder.skin
    }
}
