//! Where to hold a piece and where to strike it, so that each mode which calibration needs is heard.

use eigentone_geometry::Part;
use eigentone_instrument::{Error, numbering, striking};
use eigentone_modal::{Request, Solved};
use eigentone_model::length::on_rule;
use eigentone_model::{Design, ExtremeByValue, Family, ModeName, Strike};
use eigentone_sketch::Mm;
use eigentone_solver::Job;
use itertools::Itertools;
use serde::Serialize;

use super::TapReport;
use crate::advice::{Diagram, Mark, diagram};

const GRID_STEPS: u32 = 40;
/// A place is still if its mode moves there by less than this share of its greatest motion.
const STILL: f64 = 0.06;

/// One tap to make.
#[derive(Debug, Clone, Serialize)]
pub struct GuidedTap {
    /// The name of the mode that it is for, such as `long`, `cross` or `twist`.
    pub name: String,
    /// Where the design expects that mode.
    pub near_hz: f64,
    /// Where to strike, as fractions of the piece's length and width.
    pub at: Vec<f64>,
    /// Where to strike, from the lower left corner of the drawing.
    pub strike_mm: [f64; 2],
    /// Where to hold the piece, likewise. A piece with supports is held by those.
    pub hold_mm: Vec<[f64; 2]>,
    #[serde(skip)]
    is_slender: bool,
    #[serde(skip)]
    is_profile: bool,
    /// The piece, with those places marked.
    #[serde(skip)]
    pub diagram: Diagram,
}

/// A piece's outline, and its lower left corner.
struct Drawing {
    diagram: Diagram,
    corner_mm: Mm,
    is_profile: bool,
}

impl Drawing {
    fn of(design: &Design, parts: &[Part], part: usize) -> Self {
        let diagram = diagram::unmarked(design, part, &parts[part].shape, false);
        let is_profile = design.body.profile().is_some();
        let [left, foot] = diagram.bounds_mm()[0];
        Self { corner_mm: Mm::new(if is_profile { 0.0 } else { left }, foot), diagram, is_profile }
    }

    fn place_mm(&self, parts: &[Part], strike: &Strike) -> Mm {
        let position_mm = 1e3 * striking::force(parts, strike).position_m;
        if self.is_profile {
            Mm::new(position_mm.xy().norm(), position_mm.z)
        } else {
            position_mm.xy()
        }
    }

    fn tap(
        &self,
        name: String,
        near_hz: f64,
        parts: &[Part],
        strike: &Strike,
        holds_mm: &[Mm],
    ) -> GuidedTap {
        let is_slender = parts[strike.part.unwrap_or(0)].shape.is_slender();
        let strike_mm = self.place_mm(parts, strike);
        let [low, high] = self.diagram.bounds_mm();
        let radii_mm = [0.0, if is_slender { 0.7 * (high[1] - low[1]) } else { 0.0 }];
        let holds = holds_mm.iter().map(|&at_mm| Mark {
            label: "hold".into(),
            at_mm: at_mm.into(),
            radii_mm,
            is_hold: true,
        });
        let struck = Mark {
            label: "strike".into(),
            at_mm: strike_mm.into(),
            radii_mm: [0.0; 2],
            is_hold: false,
        };
        GuidedTap {
            name,
            near_hz,
            at: strike.at.clone(),
            strike_mm: (strike_mm - self.corner_mm).into(),
            hold_mm: holds_mm.iter().map(|at_mm| (at_mm - self.corner_mm).into()).collect(),
            is_slender,
            is_profile: self.is_profile,
            diagram: Diagram { marks: holds.chain([struck]).collect(), ..self.diagram.clone() },
        }
    }
}

/// A tap for each mode that tells one of a design's main constants: the long, the cross and the twist where the body has
/// those, and otherwise its note and the next mode.
pub fn guide(design: &Design, job: Job<'_>) -> Result<Vec<GuidedTap>, Error> {
    if !design.body.has_shape() {
        return Err(Error::in_body(format!("a {} has no material to fit", design.body.kind())));
    }
    let parts = Part::validated(design).map_err(Error::Document)?;
    let part = design.default_strike().and_then(|strike| strike.part).unwrap_or(0);
    let request = Request { part: Some(part), ..Request::lowest(12, 10.0) };
    let solved = Solved::new(design, &parts, &request, job.quiet())?;
    let modes = solved.modes();
    let is_slender = parts[part].shape.is_slender();
    let named = |(family, rank): (Family, usize)| {
        modes.iter().position(|mode| mode.name == Some(ModeName { family, rank }))
    };
    // A bar's second long mode tells its shear. Its cross modes are beyond hearing, and a tube's twist is silent.
    let wanted: &[_] = match (
        is_slender,
        design.body.section().is_some_and(|section| section.wall_mm().is_some()),
    ) {
        (true, true) => &[(Family::Bending, 1), (Family::Bending, 2)],
        (true, false) => &[
            (Family::Long, 1),
            (Family::Bending, 1),
            (Family::Long, 2),
            (Family::Bending, 2),
            (Family::Twist, 1),
        ],
        (false, _) => &[(Family::Long, 1), (Family::Cross, 1), (Family::Twist, 1)],
    };
    let mut needed: Vec<_> = wanted.iter().copied().filter_map(named).collect();
    let note = numbering::pitch_mode(design, modes, part).unwrap_or(0);
    for mode in note..modes.len() {
        if needed.len() < 2
            && needed.iter().all(|&other| (modes[mode].hz / modes[other].hz).ln().abs() > 0.01)
        {
            needed.push(mode);
        }
    }

    // Nobody can tap the very edge.
    let is_inside = |strike: &Strike| strike.at.iter().all(|share| (0.04..0.96).contains(share));
    let strikes: Vec<_> = striking::places(
        &parts,
        part,
        GRID_STEPS,
        &needed.iter().map(|&mode| modes[mode]).collect::<Vec<_>>(),
    )
    .into_iter()
    .filter(is_inside)
    .collect();
    let (forces, motions) = striking::probed(&parts, part, &solved, &strikes);
    let signed_shares = |&mode: &usize| {
        let along: Vec<_> =
            motions.iter().zip(&forces).map(|(at, force)| at[mode].dot(&force.direction)).collect();
        let most = along.iter().fold(f64::MIN_POSITIVE, |most, motion| most.max(motion.abs()));
        along.into_iter().map(|motion| motion / most).collect::<Vec<_>>()
    };
    let shares: Vec<_> = needed.iter().map(signed_shares).collect();
    let drawing = Drawing::of(design, &parts, part);
    let tap = |(index, &mode): (usize, &usize)| {
        let others = |place: usize| {
            (0..needed.len())
                .filter(|&other| other != index)
                .map(|other| shares[other][place].abs())
                .fold(0.0, f64::max)
        };
        // Rounding must not choose among mirrored places, or among those across a beam's width.
        let off_middle = |place: usize| {
            0.1 * (strikes[place].at[1] - 0.5).abs()
                + 0.01 * strikes[place].at[0]
                + 0.001 * strikes[place].at[1]
        };
        let best = (0..strikes.len())
            .max_by_value(|&place| {
                shares[index][place].abs() - 0.8 * others(place) - off_middle(place)
            })
            .unwrap_or(0);
        let place_mm = |place: usize| drawing.place_mm(&parts, &strikes[place]);
        let holds_mm: Vec<Mm> = if !design.supports.is_empty() {
            Vec::new()
        } else if is_slender {
            let [low, high] = drawing.diagram.bounds_mm();
            let row =
                (0..strikes.len()).filter(|&place| strikes[place].at[1..] == strikes[best].at[1..]);
            let node_mm = |(a, b): (usize, usize)| {
                let [before, after] = [shares[index][a], shares[index][b]];
                ((before < 0.0) != (after < 0.0))
                    .then(|| place_mm(a).lerp(&place_mm(b), before / (before - after)).x)
            };
            let nodes_mm = row.tuple_windows().filter_map(node_mm).minmax().into_option();
            nodes_mm
                .into_iter()
                .flat_map(<[f64; 2]>::from)
                .dedup()
                .map(|x| Mm::new(x, f64::midpoint(low[1], high[1])))
                .collect()
        } else {
            // A grip where the other modes move damps those.
            let still = (0..strikes.len()).filter(|&place| shares[index][place].abs() < STILL);
            still
                .max_by_value(|&place| {
                    others(place) - 5.0 * shares[index][place].abs() - off_middle(place)
                })
                .map(place_mm)
                .into_iter()
                .collect()
        };
        let name = modes[mode].name.map_or(format!("no. {}", mode + 1), |name| name.to_string());
        drawing.tap(name, modes[mode].hz, &parts, &strikes[best], &holds_mm)
    };
    Ok(needed.iter().enumerate().map(tap).collect())
}

impl GuidedTap {
    /// The tap that a calibration asks for, to tell two pairings apart.
    pub fn settling(design: &Design, asked: &TapReport) -> Result<Self, Error> {
        let parts = Part::validated(design).map_err(Error::Document)?;
        let drawing = Drawing::of(design, &parts, asked.strike.part.unwrap_or(0));
        Ok(drawing.tap("doubtful".into(), asked.hz, &parts, &asked.strike, &[]))
    }

    /// Where to hold and to strike, in whole sentences.
    pub fn told(&self, inches: bool) -> String {
        let rule = |mm: f64| on_rule(mm, inches);
        let place = |[x, y]: [f64; 2]| {
            if self.is_profile {
                format!("{} above its lowest point and {} from its axis", rule(y), rule(x))
            } else {
                format!("{} from the left and {} up", rule(x), rule(y))
            }
        };
        let hold = match &self.hold_mm[..] {
            [] => "leave it as it rests".into(),
            [only] if self.is_slender => {
                format!("rest it on foam {} from the left end", rule(only[0]))
            }
            [first, .., last] if self.is_slender => format!(
                "rest it on foam {} and {} from the left end",
                rule(first[0]),
                rule(last[0])
            ),
            [first, ..] => format!("hold it lightly {}", place(*first)),
        };
        let strike = match self.at[..] {
            [_, across] if self.is_slender => {
                let side = if (across - 0.5).abs() > 0.25 { ", at one edge" } else { "" };
                format!("{} from the left end{side}", rule(self.strike_mm[0]))
            }
            _ => place(self.strike_mm),
        };
        format!(
            "For the {} mode, near {:.0} Hz: {hold}, and strike it {strike}.",
            self.name, self.near_hz
        )
    }
}
