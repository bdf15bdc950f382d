//! The dictionaries, the plot style that every layer needs, and the layouts of the two spaces.

use super::skeleton::{Skeleton, Space};
use super::writer::{Handle, Writer};
use crate::shop::PointMm;

const A4_MM: PointMm = [297.0, 210.0];

/// The kinds of object that are not built into AutoCAD.
pub(super) fn write_classes(file: &mut Writer) {
    let classes = [
        ("ACDBDICTIONARYWDFLT", "AcDbDictionaryWithDefault", 1),
        ("ACDBPLACEHOLDER", "AcDbPlaceHolder", 1),
        ("LAYOUT", "AcDbLayout", 2),
    ];
    for (kind, class, instances) in classes {
        file.pair(0, "CLASS").pair(1, kind).pair(2, class).pair(3, "ObjectDBX Classes");
        file.pair(90, 0).pair(91, instances).pair(280, 0).pair(281, 0);
    }
}

pub(super) fn write_objects(file: &mut Writer, skeleton: &Skeleton, bounds: [PointMm; 2]) {
    let [root, groups, layouts, plot_styles] = [(); 4].map(|()| file.new_handle());
    let named =
        [("ACAD_GROUP", groups), ("ACAD_LAYOUT", layouts), ("ACAD_PLOTSTYLENAME", plot_styles)];
    write_entries(file.object("DICTIONARY", root, Handle::NONE), &named);
    write_entries(file.object("DICTIONARY", groups, root), &[]);
    let [model, paper] = skeleton.spaces.each_ref().map(|space| (space.layout_name, space.layout));
    write_entries(file.object("DICTIONARY", layouts, root), &[paper, model]);
    write_entries(
        file.object("ACDBDICTIONARYWDFLT", plot_styles, root),
        &[("Normal", skeleton.plot_style)],
    );
    file.subclass("AcDbDictionaryWithDefault").pair(340, skeleton.plot_style);
    file.object("ACDBPLACEHOLDER", skeleton.plot_style, plot_styles);
    for (tab, space) in skeleton.spaces.iter().enumerate() {
        file.object("LAYOUT", space.layout, layouts);
        write_layout(file, space, tab, if tab == 0 { bounds } else { [[0.0; 2], A4_MM] });
    }
}

fn write_entries(dictionary: &mut Writer, entries: &[(&str, Handle)]) {
    dictionary.subclass("AcDbDictionary").pair(281, 1);
    entries.iter().for_each(|(name, handle)| _ = dictionary.pair(3, name).pair(350, handle));
}

/// Writes a layout on A4 at 1:1, with no printer chosen. Tab 0 is model space.
fn write_layout(file: &mut Writer, space: &Space, tab: usize, [low, high]: [PointMm; 2]) {
    const IS_MODEL: u16 = 1024;
    const MILLIMETRES: u8 = 1;
    const EXTENTS: u8 = 1;
    const FULL_SIZE: u8 = 16;
    file.subclass("AcDbPlotSettings").pair(1, "").pair(2, "none_device").pair(4, "").pair(6, "");
    // The margins, the paper, the origin and the window of the plot, and then its scale.
    (40..=43).for_each(|code| _ = file.real(code, 0.0));
    file.real(44, A4_MM[0]).real(45, A4_MM[1]);
    [46, 47, 48, 49, 140, 141].into_iter().for_each(|code| _ = file.real(code, 0.0));
    file.real(142, 1.0).real(143, 1.0).pair(70, if tab == 0 { IS_MODEL } else { 0 });
    file.pair(72, MILLIMETRES).pair(73, 0).pair(74, EXTENTS).pair(7, "").pair(75, FULL_SIZE);
    file.real(147, 1.0).real(148, 0.0).real(149, 0.0);

    file.subclass("AcDbLayout").pair(1, space.layout_name).pair(70, 1).pair(71, tab);
    // The limits, the base point and the extents, and then the axes.
    file.flat_point(10, [0.0; 2])
        .flat_point(11, A4_MM)
        .point(12, [0.0; 2])
        .point(14, low)
        .point(15, high);
    file.real(146, 0.0).point(13, [0.0; 2]).point(16, [1.0, 0.0]).point(17, [0.0, 1.0]).pair(76, 0);
    file.pair(330, space.record);
}
