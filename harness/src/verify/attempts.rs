//! Running one system after another, until one has compiled the sources.

use risc5_driver::{Session, SessionError};

use super::products::Products;
use super::witness::Witness;
use super::{Doubt, Job, Report, VerifyError, cross};
use crate::generations::{Builder, boot};

impl Job<'_> {
    /// Rebuilds everything on the image's own system, if the seed can build all of that and it works.
    /// The second choice is its compiler on our system, and the last its own system with stand-ins.
    pub(super) fn rebuild(&mut self, report: &mut Report) -> Result<Products, VerifyError> {
        let last_resort = match Witness::build(self) {
            Ok(own) if own.stand_ins.is_empty() => {
                match self.ask(Witness { gives_up: true, ..own.clone() }, report) {
                    Ok(products) => match products.starved().filter(|_| report.limit.is_none()) {
                        Some(module) => {
                            let obstacle =
                                Some(format!("it has too little memory to compile {module}"));
                            Ok(Witness { obstacle, ..own })
                        }
                        None => return Ok(products),
                    },
                    Err(failure) if failure.blames_the_host() => return Err(failure),
                    Err(failure) => Err(failure),
                }
            }
            other => other,
        };
        let cross = match cross::witness(self).and_then(|cross| self.ask(cross, report)) {
            Ok(products) => {
                report.cross =
                    last_resort.map_or_else(|own| Some(own.to_string()), |own| own.obstacle);
                return Ok(products);
            }
            Err(failure) if failure.blames_the_host() => return Err(failure),
            Err(failure) => Box::new(failure),
        };
        last_resort.and_then(|own| self.ask(own, report)).map_err(|own| match own {
            _ if own.blames_the_host() => own,
            _ => VerifyError::Neither { cross, own: Box::new(own) },
        })
    }

    /// What `witness` makes of the sources, unless it fails.
    fn ask(&mut self, witness: Witness, report: &mut Report) -> Result<Products, VerifyError> {
        let stand_ins = witness.stand_ins.clone().into_iter();
        let (rebuilt, ending) = self.rebuild_on(witness, true, report);
        match ending {
            Err(limit @ SessionError::Limit { .. }) => report.limit = Some(limit),
            Err(error) if error.blames_the_host() => return Err(VerifyError::Host(error)),
            other => other.map_err(VerifyError::Witness)?,
        }
        if let Some(failure) = rebuilt.refusal_to_load() {
            return Err(VerifyError::Unloadable(failure));
        }
        report.unverifiable.extend(stand_ins.map(|(module, why)| (module, Doubt::StandIn(why))));
        Ok(rebuilt)
    }

    /// Boots `system` and has it compile all sources, within the cycles that are left. If it
    /// `is_witness`, it goes on to explain what differs.
    pub(super) fn rebuild_on(
        &mut self,
        system: Witness,
        is_witness: bool,
        report: &mut Report,
    ) -> (Products, Result<(), SessionError>) {
        let setup = if system.is_cross { self.setup.clone().roomy() } else { self.setup.clone() };
        let session = Session::power_up(system.image, &setup.after(report.counts));
        let mut builder = Builder { session, compiler: system.compiler };
        let activity = if is_witness { "Rebuilding" } else { "Seeking causes in" };
        let progress = &mut |step| (self.progress)(format!("{activity} {step}"));
        let mut products = Products::default();
        let mut ending = boot(&mut builder.session, &setup, &mut report.counts).and_then(|()| {
            products.make(
                &mut builder,
                &system.scaffolding,
                &self.sources,
                system.gives_up,
                progress,
            )
        });
        if is_witness && ending.is_ok() {
            let explained = products.explain(&mut builder, &self.sources, &self.prepared);
            // A guest that fails here just leaves causes unknown.
            ending = explained
                .or_else(|e| if e.is_limit() || e.blames_the_host() { Err(e) } else { Ok(()) });
        }
        report.counts += builder.session.counts();
        (products, ending.map_err(|error| self.setup.restate_limit(error)))
    }
}
