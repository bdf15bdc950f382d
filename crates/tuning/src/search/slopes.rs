//! How each mode's ln f (rows) follows each parameter (columns).

use eigentone_geometry::{Block, Morph, Part, Zone, undercut_layers_m};
use eigentone_instrument::Error;
use eigentone_modal::Change;
use eigentone_model::{Design, Layout};
use eigentone_sketch::Anchors;
use nalgebra::{DMatrix, DVector, Vector3};

use super::BodySearch;
use super::parameters::Quantity;
use super::trial::Trial;

/// A parameter's step on the same mesh.
const MORPH_STEP: f64 = 2e-5;
/// One that is not taken both ways. Its square and rounding then cost a coarse mesh under 1 %.
const ONE_WAY_STEP: f64 = 2e-6;
/// A step between two solves, which must outweigh the difference of their meshes.
const SOLVED_STEP: f64 = 0.02;

fn nudged(trial: &Trial, parameter: usize, step: f64) -> DVector<f64> {
    let mut settings = trial.settings.clone();
    settings[parameter] += step;
    settings
}

impl BodySearch<'_> {
    /// Where they are costly, a refined trial takes those of a coarse one.
    pub(super) fn slopes(&self, trial: &Trial) -> Result<DMatrix<f64>, Error> {
        let is_boxy = matches!(trial.design.body.layout(), Layout::Box(_))
            && trial.design.body.facets().is_none();
        // Finite cells follow a change by its layer on the surface, which is exact to first order on any division.
        let has_cells = trial.has_cells();
        let coarse = (trial.is_refined && !is_boxy && !has_cells && self.parameters.len() > 2)
            .then(|| self.try_settings(trial.settings.clone(), false, Some(trial)));
        let coarse = coarse.transpose()?.flatten();
        let trial = coarse.as_ref().unwrap_or(trial);
        let parts = Part::all_of(&trial.design).expect("it has been solved");
        let part = &parts[self.part];
        let mut slopes = if is_boxy {
            self.by_stretching(trial, part)?
        } else {
            self.by_morphing(trial, has_cells)?
        };
        // Only a sheet's mesh can follow supports that stay behind as their body stretches.
        let slides = self.blank.body.sheet().is_none()
            && Anchors::of(self.blank, self.part)
                .is_some_and(|anchors| !anchors.keep_proportions());
        let masses = trial.solved.mass_shares(self.part, part, &trial.modes);
        for (index, parameter) in self.parameters.iter().enumerate() {
            if let Quantity::Mass(mass) = parameter.quantity {
                let falls = masses[mass].iter().map(|shares| -shares.sum() / 2.0);
                slopes.set_column(index, &DVector::from_iterator(self.count, falls));
            } else if slides
                && matches!(parameter.quantity, Quantity::Scale | Quantity::Stretch(..2))
                && let Some(solved) = self.by_solving(trial, index)?
            {
                slopes.set_column(index, &solved);
            }
        }
        Ok(slopes)
    }

    /// From two more solves, unless either cannot be made.
    fn by_solving(&self, trial: &Trial, parameter: usize) -> Result<Option<DVector<f64>>, Error> {
        let solve =
            |step: f64| self.try_settings(nudged(trial, parameter, step), false, Some(trial));
        let both = solve(SOLVED_STEP)?.zip(solve(-SOLVED_STEP)?);
        Ok(both.map(|(up, down)| (up.log_hz() - down.log_hz()) / (2.0 * SOLVED_STEP)))
    }

    /// From the trial's own modes. A step's square is felt in a refined mesh's small elements, so
    /// there it goes both ways, unless the model `is_linear` in the step.
    fn by_morphing(&self, trial: &Trial, is_linear: bool) -> Result<DMatrix<f64>, Error> {
        let before = self.design(&trial.settings);
        // A change of shape shears a slender beam in 3-D, and only two ways cancel that energy.
        let is_two_way = !is_linear && (trial.is_refined || trial.design.body.section().is_some());
        let (ways, size) = if is_two_way { (2, MORPH_STEP) } else { (1, ONE_WAY_STEP) };
        let morph = |parameter: usize, step: f64| {
            let after = self.design(&nudged(trial, parameter, step));
            let morph = after.validate().and_then(|()| Morph::new(&before, &after, self.part));
            Some((parameter, step, morph.ok()?))
        };
        // At a limit only one way is open.
        let of_parameter = |parameter: usize| {
            [size, -size].into_iter().filter_map(move |step| morph(parameter, step)).take(ways)
        };
        let mut morphs: Vec<_> = (0..self.parameters.len()).flat_map(of_parameter).collect();
        // A mesh that is moved by nothing still differs a little, so one way is measured from that.
        let moving = morphs.len();
        morphs.extend((moving < 2 * self.parameters.len()).then(|| morph(0, 0.0)).flatten());
        let changes: Vec<_> = morphs.iter().map(|morph| Change::Shape(&morph.2)).collect();
        let mut slopes = DMatrix::zeros(self.count, self.parameters.len());
        let Some(rises) = trial.solved.frequency_shifts(&trial.modes, &changes)? else {
            return Ok(slopes);
        };
        let still = rises.columns_range(moving..).column_sum();
        for (&(parameter, step, _), rise) in morphs[..moving].iter().zip(rises.column_iter()) {
            let taken = morphs[..moving].iter().filter(|morph| morph.0 == parameter).count() as f64;
            slopes.column_mut(parameter).axpy((taken * step).recip(), &(rise - &still), 1.0);
        }
        Ok(slopes)
    }

    /// A bar's or a block's mesh cannot follow a change. So each is taken as a stretch of the whole,
    /// and what is left of it as a layer off the underside or off the tunnels' walls.
    fn by_stretching(&self, trial: &Trial, part: &Part) -> Result<DMatrix<f64>, Error> {
        let before = self.design(&trial.settings);
        let zones = part.shape.as_block().map(Block::cut_zones).unwrap_or_default();
        let stretching = trial.solved.size_sensitivities(self.part, part, &trial.modes)?;
        let thinning = trial.solved.thinning_sensitivities(
            &trial.design,
            self.part,
            &trial.modes,
            &zones.concat(),
        );
        let of_parameter = |parameter: usize| {
            let after = self.design(&nudged(trial, parameter, MORPH_STEP));
            let stretch = size_mm(&after).component_div(&size_mm(&before));
            let layers_m = DVector::from_vec(layers_m([&before, &after], stretch, &zones));
            (&stretching * stretch.map(f64::ln) + &thinning * layers_m) / MORPH_STEP
        };
        Ok(DMatrix::from_columns(&(0..self.parameters.len()).map(of_parameter).collect::<Vec<_>>()))
    }
}

fn size_mm(design: &Design) -> Vector3<f64> {
    if let Layout::Box(size_mm) = design.body.layout() {
        size_mm.into()
    } else {
        Vector3::repeat(1.0)
    }
}

/// What must come off each zone of the first design to make the second, with its stretch undone.
fn layers_m(designs: [&Design; 2], stretch: Vector3<f64>, zones: &[Vec<Zone>]) -> Vec<f64> {
    if let [Some(before), Some(after)] = designs.map(|design| design.body.undercut()) {
        return undercut_layers_m(before, after, stretch, &zones[0]);
    }
    let [before, after] = designs.map(|design| design.body.tunnels().unwrap_or_default());
    let walls = before.iter().zip(after).zip(zones).flat_map(|((before, after), zones)| {
        let [a, b] = before.axis.others().map(|axis| after.radius_mm / stretch[axis]);
        let radius_mm = move |way: [f64; 2]| a * way[0].powi(2) + b * way[1].powi(2);
        zones.iter().map(move |zone| (radius_mm(zone.at_m.into()) - before.radius_mm) / 1e3)
    });
    walls.collect()
}

#[cfg(test)]
mod tests {

    use eigentone_model::Document;

    use super::*;
    use crate::{Picking, Search, TuningProblem};

    /// The slopes of the lowest three modes, away from the blank, and the same by refined solves.
    fn both_ways(fields: &str, varied: &str) -> [DMatrix<f64>; 2] {
        let text = format!(r#"{{"version": 1, "material": "steel", {fields}}}"#);
        let Ok(Document::Design(blank)) = Document::parse(text.as_bytes()) else { panic!() };
        let problem = TuningProblem {
            part: 0,
            picking: Picking::From(1),
            varied: varied.split(',').map(|dimension| dimension.parse().unwrap()).collect(),
            least_mm: None,
            floor_mm: 0.0,
            partials: Vec::new(),
            registers: Vec::new(),
            overtone_limit_hz: 4000.0,
            in_air: false,
            hole_mm: Some(0.0),
            rail: None,
            cutter_mm: None,
            search: Search::Auto,
        };
        let tuner = crate::Tuner {
            blank: &blank,
            problem: &problem,
            job: Default::default(),
            watch: &|_, _| {},
        };
        let search = BodySearch::new(tuner, 3).unwrap();
        let settings = DVector::from_fn(search.parameters.len(), |parameter, _| {
            0.2 * (3.0 * parameter as f64).cos()
        });
        let trial = search.try_settings(settings, true, None).unwrap().unwrap();
        let solved = |parameter: usize| {
            let [up, down] = [0.02, -0.02].map(|step| {
                search
                    .try_settings(nudged(&trial, parameter, step), true, Some(&trial))
                    .unwrap()
                    .unwrap()
            });
            (up.log_hz() - down.log_hz()) / 0.04
        };
        let columns: Vec<_> = (0..search.parameters.len()).map(solved).collect();
        [search.slopes(&trial).unwrap(), DMatrix::from_columns(&columns)]
    }

    #[test]
    fn slopes_are_those_of_the_scaling_laws_and_of_new_solves() {
        let plate = r#""body": {"type": "plate", "theory": "thin", "thickness_mm": 2,
            "outline": {"shape": "rectangle", "width_mm": 200, "height_mm": 130}"#;
        let [slopes, _] = both_ways(&format!("{plate}}}"), "scale,thickness");
        assert!(slopes.row_iter().all(|row| (row[0] + 2.0).abs() + (row[1] - 1.0).abs() < 1e-3));

        let cut = r#", "holes": [{"shape": "circle", "radius_mm": 15, "center_mm": [60, 50]},
                {"shape": "rectangle", "width_mm": 2, "height_mm": 50, "origin_mm": [130, 30]}]},
            "masses": [{"mass_g": 30, "at_mm": [170, 100]}],
            "supports": [{"type": "clamped", "at_mm": [25, 100], "radius_mm": 6}]"#;
        let bowl = r#""body": {"type": "revolved", "profile": {"shape": "polygon",
            "points_mm": [[0, 0], [45, 0], [80, 35], [80, 80], [75, 80], [75, 37], [43, 5], [0, 5]]}}"#;
        let tine = r#""body": {"type": "beam", "length_mm": 90,
                "section": {"shape": "rectangle", "width_mm": 6, "thickness_mm": 1}},
            "supports": [{"type": "clamped", "at_mm": 10}], "masses": [{"mass_g": 1, "at_mm": 80}]"#;
        let bar = r#""body": {"type": "bar", "length_mm": 300, "width_mm": 40, "thickness_mm": 15},
            "masses": [{"mass_g": 150, "at_mm": [280, 20], "radius_mm": 10}]"#;
        let block = r#""body": {"type": "solid", "size_mm": [120, 50, 30],
            "tunnels": [{"axis": "z", "center_mm": [60, 25], "radius_mm": 12}]}"#;
        let comb = r#""body": {"type": "plate", "theory": "thin", "thickness_mm": 1,
                "outline": {"shape": "polygon", "points_mm":
                [[0, 0], [30, 0], [30, 70], [14, 70], [14, 30], [12, 30], [12, 80], [0, 80]]}},
            "supports": [{"type": "clamped", "from_mm": [0, 0], "to_mm": [30, 0]}]"#;
        let cases = [
            (bar.into(), "length,width,thickness,undercut,masses"),
            (block.into(), "length,width,height,holes"),
            (comb.into(), "slits,height"),
            (format!("{plate}}}"), "outline"),
            (format!("{plate}{cut}"), "width,holes,slits"),
            (bowl.into(), "thickness,width,height"),
            (tine.into(), "length,width,thickness,masses"),
        ];
        for (fields, varied) in cases {
            let [morphed, solved] = both_ways(&fields, varied);
            assert!(
                (&morphed - &solved).amax() < 0.01 * solved.amax(),
                "{varied}: {morphed:.3}{solved:.3}"
            );
        }
    }
}
