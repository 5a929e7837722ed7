//! The shipped compiler and the one that the seed builds from its sources, for [`crate::reduce`].

use risc5_disk_image::Image;

use super::{Compiler, Job, Report, VerifyError, Witness, cross};
use crate::reduce::{self, Contender, Nothing, Reduction, Request};

/// Reduces a difference between the two compilers behind the `report` that `image` has given.
pub fn reduce(image: &Image, report: &Report, request: Request) -> Result<Reduction, VerifyError> {
    let names = ["the shipped compiler", "the compiler from the source"].map(String::from);
    if report.mismatched.is_empty() {
        return Ok(Reduction::of_nothing(names, Nothing::NoMismatch));
    }
    let command: Compiler = report.compiler.parse().expect("a command that has run");
    let silent = &mut |_| ();
    let job = Job::new(image, Some(&command), request.setup, silent)?;
    let witness = if report.cross.is_some() { cross::witness(&job) } else { Witness::build(&job) };
    let contenders = [Witness::of(image.clone(), command.clone()), witness?].map(|it| Contender {
        image: it.image,
        command: it.compiler,
        is_roomy: it.is_cross,
    });
    Ok(reduce::between(image, &command, contenders, names, request)?)
}
