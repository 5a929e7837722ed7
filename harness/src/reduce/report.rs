//! What came of a reduction.

use risc5_compiler::object::ObjectFile;
use risc5_emulator::Counts;
use serde_json::{Value, json};

use crate::generations::Divergence;
use crate::image_compiler::Translation;

/// The result, and what it has cost.
#[derive(Debug)]
pub struct Reduction {
    /// What reports call the two compilers.
    pub compilers: [String; 2],
    /// The module, or why there is none.
    pub finding: Result<Finding, Nothing>,
    /// How many texts were put to the compilers.
    pub trials: usize,
    /// The work of both machines.
    pub counts: Counts,
}

/// A module that two compilers translate differently.
#[derive(Debug)]
pub struct Finding {
    /// The image's source that it was cut from.
    pub origin: String,
    /// Its source, with LF line ends.
    pub text: Vec<u8>,
    /// What each compiler makes of it. At least one accepts it.
    pub translations: [Translation; 2],
}

/// Why there is nothing to reduce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant means")]
pub enum Nothing {
    #[error("no second compiler was built")]
    NotBuilt,
    #[error("the shipped compiler is the one that its sources give")]
    SameCompiler,
    #[error("no file is mismatched")]
    NoMismatch,
    #[error("both compilers translate every source of the image alike")]
    NoDifference,
}

impl Finding {
    /// The length of its source.
    pub fn lines(&self) -> usize {
        self.text.split_inclusive(|&byte| byte == b'\n').count()
    }

    /// Where the two object files first differ, if there are two.
    pub fn divergence(&self) -> Option<Divergence> {
        let [first, second] = self.objects();
        Divergence::beyond_positions(first?, second?)
    }

    /// Each compiler's code, a word a line. A compiler that refuses has none.
    pub fn code(&self) -> [Vec<String>; 2] {
        self.objects().map(|object| object.map(Divergence::code_of).unwrap_or_default())
    }

    /// What each compiler that refuses has said.
    pub fn refusals(&self) -> [Option<&str>; 2] {
        self.translations.each_ref().map(|it| it.as_ref().err().map(|it| it.account.trim()))
    }

    fn objects(&self) -> [Option<&ObjectFile>; 2] {
        self.translations.each_ref().map(|it| it.as_ref().ok().map(|output| &output.object))
    }
}

impl Reduction {
    pub(crate) fn of_nothing(compilers: [String; 2], why: Nothing) -> Reduction {
        Reduction { compilers, finding: Err(why), trials: 0, counts: Counts::default() }
    }

    /// One object with all of it.
    pub fn to_json(&self) -> Value {
        let finding = self.finding.as_ref().ok();
        let translations =
            finding.into_iter().flat_map(|it| it.code().into_iter().zip(it.refusals()));
        let translations = translations.zip(&self.compilers).map(|((code, refusal), compiler)| {
            json!({ "compiler": compiler, "code": code, "refusal": refusal })
        });
        json!({
            "source": finding.map(|it| String::from_utf8_lossy(&it.text)),
            "origin": finding.map(|it| &it.origin),
            "nothing": self.finding.as_ref().err().map(Nothing::to_string),
            "translations": translations.collect::<Value>(),
            "divergence": finding.and_then(Finding::divergence).map(|it| it.to_json()),
            "trials": self.trials,
            "instructions": self.counts.instructions,
            "cycles": self.counts.cycles,
        })
    }
}
