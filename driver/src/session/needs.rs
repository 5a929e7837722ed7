//! Telling a system that lacks something from a broken one, by booting it on a better machine.

use risc5_disk_image::Image;

use super::Session;
use super::error::{BootFailure, LoadError, SessionError};
use crate::setup::Setup;

/// The better machine has so many times the memory, up to the greatest size.
const MEMORY_FACTOR: u32 = 8;
const MAX_MIB: u32 = 64;

impl Session {
    /// Adds to the `cause` of a failed boot what would have helped. `image` is the disk as it was.
    pub(super) fn find_need(
        &self,
        cause: BootFailure,
        image: &Image,
        awaits_job: bool,
    ) -> BootFailure {
        let may_be_helped = match &cause {
            BootFailure::Load(error) => matches!(error, LoadError::NoRoom(_)),
            other => !matches!(other, BootFailure::NeedsDirectDisk),
        };
        if !may_be_helped || self.setup.is_hardware {
            return cause;
        }
        let starts_with = |mib| {
            let silent = Setup { progress: None, debug_console: None, ..self.setup.clone() };
            let mut trial = Session::power_up(image.clone(), &silent.with_memory(mib));
            matches!(trial.come_up(awaits_job), Ok(()) | Err(SessionError::Opaque(_)))
        };
        let layout = self.setup.config.layout;
        let mib = (layout.screen().base >> 20).max(1);
        if layout.is_standard()
            && !self.computer.devices.missing.asked.is_empty()
            && starts_with(mib)
        {
            return BootFailure::NeedsExtendedMachine(Box::new(cause));
        }
        match (mib * MEMORY_FACTOR).min(MAX_MIB) {
            more if more > mib && starts_with(more) => {
                BootFailure::NeedsMemory { mib: more, cause: Box::new(cause) }
            }
            _ => cause,
        }
    }
}
