//! Bells, blocks and meshes.

use eigentone_export::{Figure, Layer};
use eigentone_model::{Axis, Contour, Polygon, Tunnel};

use super::{FigureBuilder, GAP_MM, SMALL_MM};

/// The dashes of a hidden line, counted with the gaps between them.
const DASHES: u32 = 15;

impl FigureBuilder<'_> {
    /// The profile, with its other half and its axis as notes.
    pub(crate) fn revolved(&mut self, profile: &Contour) {
        let mut half = Figure::default();
        half.contour(Layer::Notes, profile);
        let [[_, foot], [radius, top]] = half.bounds();
        self.figure.contour(Layer::Cut, profile);
        self.figure.add(half.mirrored());
        self.figure.line([[0.0, foot - 5.0], [0.0, top + 5.0]]);
        let [across, high] = [2.0 * radius, top - foot].map(|mm| self.lengths(&[mm], ""));
        self.remarks.push(format!("A section through the axis; {across} across and {high} high"));
        let fixtures = self.fixtures(0);
        self.figure.add(fixtures);
    }

    /// Draws a mesh's outlines from above, from the front and from the right. No cutter can make it from those, so they
    /// are notes.
    pub(crate) fn silhouettes(&mut self, size: [f64; 3]) {
        let front = -GAP_MM - size[2];
        for (axis, corner) in
            [(Axis::Z, [0.0; 2]), (Axis::Y, [0.0, front]), (Axis::X, [size[0] + GAP_MM, front])]
        {
            let mut view = Figure::default();
            for ring in self.plan.parts.iter().flat_map(|part| part.shape.silhouette(axis.others()))
            {
                let points_mm = ring.into_iter().map(|point_m| (point_m * 1e3).into()).collect();
                view.contour(Layer::Notes, &Contour::Polygon(Polygon { points_mm }));
            }
            self.figure.add(view.moved(corner));
        }
        self.remarks.push(format!(
            "{}, from above, the front and the right; export an STL to make it",
            self.lengths(&size, " × ")
        ));
        for part in 0..self.plan.parts.len() {
            let notes = self.fixtures(part);
            self.figure.add(notes);
        }
    }

    /// Draws a block from above, from the front and from the right.
    pub(crate) fn block(&mut self, size: [f64; 3], tunnels: &[Tunnel]) {
        let front = -GAP_MM - size[2];
        for (axis, corner) in
            [(Axis::Z, [0.0; 2]), (Axis::Y, [0.0, front]), (Axis::X, [size[0] + GAP_MM, front])]
        {
            let mut view = Figure::default();
            let shown = axis.others();
            view.rectangle(Layer::Cut, [0.0; 2], shown.map(|axis| size[axis]));
            for tunnel in tunnels {
                if tunnel.axis == axis {
                    view.circle(Layer::Drill, tunnel.center_mm, tunnel.radius_mm);
                    view.cross(tunnel.center_mm, tunnel.radius_mm / 3.0);
                    let [x, y] = tunnel.center_mm;
                    let across = self.options.length(2.0 * tunnel.radius_mm);
                    let words = format!("Ø{across} at {}", self.lengths(&[x, y], ", "));
                    view.label([x, y + tunnel.radius_mm + 1.0], SMALL_MM, &words);
                    continue;
                }
                let along = tunnel.axis as usize;
                let across = 3 - axis as usize - tunnel.axis as usize;
                let middle = tunnel.center_mm[usize::from(tunnel.axis.others()[1] == across)];
                for wall in [middle - tunnel.radius_mm, middle + tunnel.radius_mm] {
                    let end = |share: f64| {
                        shown.map(|axis| if axis == along { share * size[axis] } else { wall })
                    };
                    // It is hidden, so it is dashed.
                    for dash in
                        (0..DASHES).step_by(2).filter(|_| (0.0..size[across]).contains(&wall))
                    {
                        view.line(
                            [dash, dash + 1].map(|step| end(f64::from(step) / f64::from(DASHES))),
                        );
                    }
                }
            }
            self.figure.add(view.moved(corner));
        }
        self.remarks
            .push(format!("{}, from above, the front and the right", self.lengths(&size, " × ")));
        let notes = self.fixtures(0);
        self.figure.add(notes);
    }
}
