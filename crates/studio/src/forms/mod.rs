//! The controls that several workspaces show.

pub(crate) mod effects;
pub(crate) mod material;
pub(crate) mod section;
pub(crate) mod temperament;
pub(crate) mod tuning;

use eigentone_model::{Mallet, Order, Tool};

pub(crate) const ORDERS: [(Order, &str); 2] =
    [(Order::Rising, "Rising"), (Order::Alternating, "Alternating")];

pub(crate) const TOOLS: [(Tool, &str); 9] = [
    (Tool::Strike, "Strike"),
    (Tool::Repeat, "Repeat"),
    (Tool::Pluck, "Pluck"),
    (Tool::Bow, "Bow"),
    (Tool::Rub, "Rub"),
    (Tool::Sustain, "Sustain"),
    (Tool::Sweep, "Sweep"),
    (Tool::Region, "Region"),
    (Tool::Blow, "Blow"),
];
pub(crate) const MALLETS: [(Mallet, &str); 4] = [
    (Mallet::Soft, "Soft yarn"),
    (Mallet::Medium, "Rubber"),
    (Mallet::Hard, "Hard plastic"),
    (Mallet::Metal, "Metal"),
];
