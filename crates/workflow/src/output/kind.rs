//! The kinds of output.

use eigentone_model::Document;

/// What an output is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names explain themselves")]
pub enum Kind {
    Design,
    Ensemble,
    Scene,
    ModeTable,
    /// A file in the program's own folder.
    Settings,
    Svg,
    Dxf,
    Pdf,
    Png,
    Stl,
    CutList,
    Sfz,
    Faust,
    Wav,
    Midi,
}

impl Kind {
    /// The kind of output that a document is saved as.
    pub fn of(document: &Document) -> Self {
        match document {
            Document::Design(_) => Self::Design,
            Document::Ensemble(_) => Self::Ensemble,
            Document::Scene(_) => Self::Scene,
        }
    }

    /// The ending of such a file's name, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Design | Self::Ensemble | Self::Scene | Self::ModeTable | Self::Settings => {
                "json"
            }
            Self::Svg => "svg",
            Self::Dxf => "dxf",
            Self::Pdf => "pdf",
            Self::Png => "png",
            Self::Stl => "stl",
            Self::CutList => "csv",
            Self::Sfz => "sfz",
            Self::Faust => "dsp",
            Self::Wav => "wav",
            Self::Midi => "mid",
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Design => "a design",
            Self::Ensemble => "an ensemble",
            Self::Scene => "a scene",
            Self::ModeTable => "a mode table",
            Self::Settings => "a file of settings",
            Self::Svg | Self::Dxf | Self::Pdf => "a drawing",
            Self::Png => "a picture",
            Self::Stl => "a solid",
            Self::CutList => "a cut list",
            Self::Sfz => "an SFZ map",
            Self::Faust => "a Faust program",
            Self::Wav => "a recording",
            Self::Midi => "a score",
        }
    }
}
