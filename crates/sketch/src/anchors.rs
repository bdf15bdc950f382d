//! Where supports go when their body changes size.
//!
//! A bridge, a clamp or a bolt is bought or built once, so it does not grow with the body. Along each
//! axis the longest free span takes the whole change, and all else keeps its distance from its end.

use eigentone_model::{Design, Grip, Layout, SortByValue, Support};

use crate::{Chain, ContourId, Mm, rounded, stored};

/// An overhang rings about as low as a span between supports that is this many times as long.
const OVERHANG_WEIGHT: f64 = 2.0;
/// Spans that are within this share of the longest take the change together.
const ALIKE: f64 = 0.8;
/// A span keeps at least this share of its length.
const LEAST_SPAN: f64 = 0.05;
/// Places that are closer than this are one.
const WELD_MM: f64 = 1e-3;

/// A free stretch along one axis.
#[derive(Clone, Copy)]
struct Span {
    start_mm: f64,
    length_mm: f64,
    is_overhang: bool,
}

/// What the supports of one part of a blank keep their distances from.
pub struct Anchors {
    bounds: [Mm; 2],
    places: Vec<Mm>,
    /// For x and for y, the spans that change, each with its share of the change.
    spans: [Vec<(Span, f64)>; 2],
    /// The corners of a sheet's contours.
    corners: Vec<Mm>,
}

impl Span {
    fn weight_mm(&self) -> f64 {
        self.length_mm * if self.is_overhang { OVERHANG_WEIGHT } else { 1.0 }
    }
}

impl Anchors {
    /// `None` if the supports keep their share of the shape: in a frame that holds the whole rim, on a
    /// body that is stretched or revolved, and where pins lie on the nodes.
    pub fn of(blank: &Design, part: usize) -> Option<Self> {
        let supports: Vec<_> =
            blank.supports.iter().filter(|support| support.part.unwrap_or(0) == part).collect();
        let is_framed = supports.iter().any(|support| support.edge.is_some());
        if supports.is_empty() || is_framed || blank.body.tension().is_some() {
            return None;
        }
        let chains: Vec<_> = blank.body.contours(part).iter().map(Chain::of).collect();
        let bounds = match blank.body.layout() {
            Layout::Line { length_mm, .. } => [Mm::zeros(), Mm::x() * length_mm],
            Layout::Box([length_mm, width_mm, _]) => [Mm::zeros(), Mm::new(length_mm, width_mm)],
            Layout::Plan => chains[0].bounds(),
            Layout::Profile | Layout::Unshaped => return None,
        };
        let place = |support: &&Support| match support.patch() {
            Some(patch) => Some(patch.centre_mm.into()),
            None => {
                let hole = ContourId { part, hole: Some(support.hole?) }.contour(blank)?;
                Some(Chain::of(&hole).centre())
            }
        };
        let places: Vec<Mm> = supports.iter().filter_map(place).collect();
        let are_pins = |support: &&Support| support.grip == Grip::Pinned && support.at_mm.is_some();
        if supports.iter().all(are_pins) && are_on_nodes(&places, bounds) {
            return None;
        }
        let corners = chains.iter().flat_map(|chain| &chain.0).map(|piece| piece.to).collect();
        Some(Self { spans: changing_spans(&places, bounds), bounds, places, corners })
    }

    /// Where a point that is fixed among the supports goes, when `carry` takes the shape along.
    pub fn moved(&self, point: Mm, carry: impl Fn(Mm) -> Mm) -> Mm {
        let anchor = self.anchor(point);
        carry(anchor) + (point - anchor)
    }

    /// Puts back the supports of a part that `carry` has taken from its `blank`, with the strikes and masses
    /// that lie among them.
    pub fn restore(
        &self,
        design: &mut Design,
        blank: &Design,
        part: usize,
        carry: impl Fn(Mm) -> Mm,
    ) {
        let supports = design.supports.iter_mut().zip(&blank.supports);
        for (support, before) in supports.filter(|(_, before)| before.part.unwrap_or(0) == part) {
            *support = before.clone();
            self.carry(support, &carry);
        }
        // A sheet stretches evenly under its supports, and any other body only between them.
        if blank.body.sheet().is_some() || self.keep_proportions() {
            return;
        }
        if design.contacts.is_empty() {
            design.strike = design.default_strike();
        }
        let strikes = design.contacts.iter_mut().map(|contact| &mut contact.strike);
        for strike in strikes.chain(&mut design.strike) {
            strike.at[0] = self.moved_share(strike.at[0], &carry);
        }
        for (mass, before) in design.masses.iter_mut().zip(&blank.masses) {
            mass.at_mm = before.at_mm.moved(|point| self.moved(point.into(), &carry).into());
        }
    }

    /// The length along x that takes any change of size, such as a tine's beyond its bridge.
    pub fn free_length_mm(&self) -> f64 {
        self.spans[0].iter().map(|(span, _)| span.length_mm).sum()
    }

    /// Where a share of the length goes, as for a strike on a body that starts at the origin.
    fn moved_share(&self, share: f64, carry: impl Fn(Mm) -> Mm) -> f64 {
        let end = self.bounds[1];
        rounded(self.moved(end * share, &carry).x / carry(end).x).clamp(0.0, 1.0)
    }

    /// The point of the shape that a place keeps its distance from.
    fn anchor(&self, point: Mm) -> Mm {
        let [low, high] = self.bounds;
        Mm::from_fn(|axis, _| {
            let passed = |&(span, share): &(Span, f64)| {
                share * ((point[axis] - span.start_mm) / span.length_mm).clamp(0.0, 1.0)
            };
            match &self.spans[axis][..] {
                [] => point[axis],
                spans => low[axis] + (high - low)[axis] * spans.iter().map(passed).sum::<f64>(),
            }
        })
    }

    /// Moves one support of the blank. A held stretch keeps its length, unless it is a whole side.
    fn carry(&self, support: &mut Support, carry: impl Fn(Mm) -> Mm) {
        let moved = |point: [f64; 2]| stored(self.moved(point.into(), &carry));
        support.at_mm = support.at_mm.map(|place| place.moved(moved));
        let Some((from, to)) = support.from_mm.zip(support.to_mm) else { return };
        let before = [from, to].map(Mm::from);
        let [from, to] = before.map(&carry);
        let is_corner = |end: Mm| self.corners.iter().any(|corner| (corner - end).norm() < WELD_MM);
        let excess = (to - from) - (to - from).normalize() * (before[1] - before[0]).norm();
        let [from, to] = match before.map(is_corner) {
            [true, true] => [from, to],
            [true, false] => [from, to - excess],
            [false, true] => [from + excess, to],
            [false, false] => [from + excess / 2.0, to - excess / 2.0],
        };
        (support.from_mm, support.to_mm) = (Some(from.into()), Some(to.into()));
    }

    /// Whether every support is where keeping its share of the shape would also put it.
    pub fn keep_proportions(&self) -> bool {
        self.places.iter().all(|&place| (self.anchor(place) - place).norm() < WELD_MM)
    }

    /// The least factor on the size along an axis that leaves room for the supports.
    pub fn least_factor(&self, axis: usize) -> f64 {
        let Some(spans) = self.spans.get(axis) else { return 0.0 };
        let extent_mm = (self.bounds[1] - self.bounds[0])[axis];
        let least = |&(span, share): &(Span, f64)| {
            1.0 - (1.0 - LEAST_SPAN) * span.length_mm / (share * extent_mm)
        };
        spans.iter().map(least).fold(0.0, f64::max)
    }
}

/// Whether some pins stand well apart round the middle and well in from the ends, as they do under
/// the nodes of a free bar or plate.
fn are_on_nodes(pins: &[Mm], [low, high]: [Mm; 2]) -> bool {
    let (axis, size_mm) = (high - low).argmax();
    let middle = (low + high) / 2.0;
    let mean = pins.iter().sum::<Mm>() / pins.len() as f64;
    (mean - middle).norm() < 0.05 * size_mm
        && pins.iter().any(|pin| (pin - middle).norm() > 0.15 * size_mm)
        && pins.iter().all(|pin| (pin - middle)[axis].abs() < 0.4 * size_mm)
}

fn changing_spans(places: &[Mm], [low, high]: [Mm; 2]) -> [Vec<(Span, f64)>; 2] {
    if places.is_empty() {
        return Default::default();
    }
    let all = [0, 1].map(|axis| {
        let mut stops_mm: Vec<_> = places.iter().map(|place| place[axis]).collect();
        stops_mm.sort_rising(|&mm| mm);
        let stops_mm = [&[low[axis]], &stops_mm[..], &[high[axis]]].concat();
        let span = |(index, &[start_mm, end_mm]): (usize, &[f64; 2])| Span {
            start_mm,
            length_mm: end_mm - start_mm,
            is_overhang: index == 0 || index == places.len(),
        };
        let spans = stops_mm.array_windows().enumerate().map(span);
        spans.filter(|span| span.length_mm > WELD_MM).collect::<Vec<_>>()
    });
    // A body that overhangs its supports has them on one block, so they keep their spacing both ways.
    let longest = |is_overhang: bool| {
        let spans = all.iter().flatten().filter(|span| span.is_overhang == is_overhang);
        spans.map(Span::weight_mm).fold(0.0, f64::max)
    };
    let is_one_block = ALIKE * longest(true) > longest(false);
    let mean = places.iter().sum::<Mm>() / places.len() as f64;
    [0, 1].map(|axis| {
        let mut spans = all[axis].clone();
        spans.retain(|span| span.is_overhang || !is_one_block);
        let longest_mm = spans.iter().map(Span::weight_mm).fold(0.0, f64::max);
        spans.retain(|span| span.weight_mm() >= ALIKE * longest_mm);
        let total_mm: f64 = spans.iter().map(|span| span.length_mm).sum();
        match spans[..] {
            // Supports in the middle stay in the middle.
            [first, last] if first.is_overhang && last.is_overhang => {
                let share = (mean - low)[axis] / (high - low)[axis];
                vec![(first, share), (last, 1.0 - share)]
            }
            _ => spans.into_iter().map(|span| (span, span.length_mm / total_mm)).collect(),
        }
    })
}

#[cfg(test)]
mod tests {
    use eigentone_model::Document;

    use super::*;

    fn design(body: &str, supports: &str) -> Design {
        let text = format!(
            r#"{{"version": 1, "material": "steel", "body": {body}, "supports": [{supports}]}}"#
        );
        let Ok(Document::Design(design)) = Document::parse(text.as_bytes()) else {
            panic!("{text}")
        };
        *design
    }

    fn beam(grip: &str, places_mm: &[f64]) -> Design {
        let section = r#"{"shape": "rectangle", "width_mm": 5, "thickness_mm": 1}"#;
        let support = |mm: &f64| format!(r#"{{"type": "{grip}", "at_mm": {mm}}}"#);
        design(
            &format!(r#"{{"type": "beam", "length_mm": 100, "section": {section}}}"#),
            &places_mm.iter().map(support).collect::<Vec<_>>().join(","),
        )
    }

    /// The supports of a design that is scaled about the origin.
    fn scaled(design: &Design, factor: f64) -> Vec<Support> {
        let anchors = Anchors::of(design, 0).unwrap();
        let mut supports = design.supports.clone();
        supports.iter_mut().for_each(|support| anchors.carry(support, |point| point * factor));
        supports
    }

    fn centres(supports: &[Support]) -> Vec<[f64; 2]> {
        let centre = |support: &Support| support.patch().unwrap().centre_mm;
        supports.iter().map(|support| centre(support).map(rounded)).collect()
    }

    #[test]
    fn the_longest_span_of_a_beam_takes_the_whole_change() {
        let cases: [(&[f64], &[f64]); 5] = [
            (&[3.0, 13.0, 23.0], &[3.0, 13.0, 23.0]),
            (&[80.0, 95.0], &[130.0, 145.0]),
            (&[0.0, 10.0, 90.0, 100.0], &[0.0, 10.0, 140.0, 150.0]),
            (&[0.0, 50.0, 100.0], &[0.0, 75.0, 150.0]),
            (&[46.0, 54.0], &[71.0, 79.0]),
        ];
        for (before, after) in cases {
            let moved = centres(&scaled(&beam("pinned", before), 1.5));
            assert!(moved.iter().map(|centre| &centre[0]).eq(after), "{moved:?}");
        }
        assert!(Anchors::of(&beam("pinned", &[22.4, 77.6]), 0).is_none());
    }

    #[test]
    fn a_tine_keeps_its_bridge_when_its_length_is_set() {
        let mut tine = beam("pinned", &[3.0, 13.0, 23.0]);
        crate::set_extent(&mut tine, 0, 60.0);
        assert_eq!(centres(&tine.supports), [[3.0, 0.0], [13.0, 0.0], [23.0, 0.0]]);
        crate::set_extent(&mut tine, 0, 10.0);
        assert!(tine.body.layout().line_length_mm() > Some(23.0));
    }

    #[test]
    fn bolts_keep_their_spacing_and_a_vice_its_width() {
        let plate = r#"{"type": "plate", "thickness_mm": 2,
            "outline": {"shape": "rectangle", "width_mm": 200, "height_mm": 60}}"#;
        let bolts =
            r#"{"type": "clamped", "at_mm": [12, 15]}, {"type": "clamped", "at_mm": [12, 45]}"#;
        assert_eq!(centres(&scaled(&design(plate, bolts), 2.0)), [[12.0, 45.0], [12.0, 75.0]]);
        for ([from, to], after) in
            [([20.0, 40.0], [50.0, 70.0]), ([0.0, 20.0], [0.0, 20.0]), ([0.0, 60.0], [0.0, 120.0])]
        {
            let vice =
                format!(r#"{{"type": "clamped", "from_mm": [0, {from}], "to_mm": [0, {to}]}}"#);
            let moved = scaled(&design(plate, &vice), 2.0).remove(0);
            assert_eq!([moved.from_mm, moved.to_mm], after.map(|y| Some([0.0, y])));
        }
    }

    #[test]
    fn any_supports_keep_their_order_and_stay_on_a_beam_of_any_allowed_length() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..300 {
            let mut places: Vec<_> =
                (0..random.usize(1..6)).map(|_| 100.0 * random.f64()).collect();
            places.sort_rising(|&mm| mm);
            let design = beam("clamped", &places);
            let least = Anchors::of(&design, 0).unwrap().least_factor(0);
            let factor = least + (3.0 - least) * random.f64().powi(3);
            let moved = centres(&scaled(&design, factor)).into_iter().map(|centre| centre[0]);
            let stops = [0.0].into_iter().chain(moved).chain([100.0 * factor + 1e-4]);
            assert!(stops.is_sorted(), "{places:?} by {factor}");
        }
    }
}
