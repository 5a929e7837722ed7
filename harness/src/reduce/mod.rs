//! From "differs" to "why": the smallest module that two compilers translate differently.
//!
//! Both compilers run in machines of their own, and compile the image's sources until they disagree
//! about one. That source is then cut down for as long as they still disagree. Every trial starts
//! from a snapshot of the two machines, so no trial has an effect on the next.
//!
//! [`rebuild::reduce`](crate::rebuild::reduce) and [`verify::reduce`](crate::verify::reduce) choose the two.
//!
//! | File | Its job |
//! |---|---|
//! | `pair` | The two machines, and the search for a source |
//! | `shrink` | Making a source smaller while a test holds |
//! | `outline` | The symbols of a source in any dialect, and how they nest |
//! | `report` | What came of it |

mod outline;
mod pair;
mod report;
mod shrink;

use risc5_disk_image::Image;
use risc5_driver::Setup;

pub(crate) use pair::Contender;
pub use report::{Finding, Nothing, Reduction};

use crate::generations::{Compiler, Sources};
use crate::image_compiler::ServiceError;
use pair::Pair;

/// What a reduction needs besides the two compilers.
pub struct Request<'a> {
    /// The name that the result is to have, if the compilers disagree about it under that name too.
    pub module: &'a str,
    /// The machine for each compiler. Its limit holds for each of the two.
    pub setup: &'a Setup,
    /// Hears of each step.
    pub progress: &'a mut dyn FnMut(String),
}

/// Reduces a difference between two compilers on the sources of `image`, whose own is `command`.
pub(crate) fn between(
    image: &Image,
    command: &Compiler,
    contenders: [Contender; 2],
    compilers: [String; 2],
    request: Request,
) -> Result<Reduction, ServiceError> {
    let Request { module, setup, progress } = request;
    let mut image = image.clone();
    let sources = Sources::prepare(&mut image)?;
    progress("Starting both compilers".into());
    let mut pair = Pair::start(contenders, &image, setup)?;
    let finding = match pair.search(&image, &sources, command, progress)? {
        Some(mut dispute) => {
            let text = dispute.finding.text.clone();
            shrink::shrink(&text, module, &mut |candidate| {
                let (file, lines) = (&dispute.finding.origin, dispute.finding.lines());
                progress(format!("Reducing {file}: {lines} lines after {} trials", pair.trials));
                pair.try_instead(&mut dispute, candidate)
            })?;
            Ok(dispute.finding)
        }
        None => Err(Nothing::NoDifference),
    };
    Ok(Reduction { compilers, finding, trials: pair.trials, counts: pair.counts() })
}
