//! Why a machine that is about to be shown will not come up. Trial boots on copies find it out.

use risc5_disk_image::Image;
use risc5_emulator::Config;

use crate::bundled::{self, NoStart};
use crate::host::{Bridge, Folder};
use crate::{BootFailure, Session, SessionError, Setup};

/// Every Oberon system has this module in its boot area.
const LOADER: &[u8] = b"Modules\0";

/// What keeps a system from coming up.
#[derive(Debug)]
pub enum StartFailure {
    /// Our system is broken, and [`bundled::restore`] mends it.
    Ours(NoStart),
    /// Our system starts, but not with the shared folder.
    Folder(BootFailure),
    /// Another system fails before it has drawn anything.
    Foreign(BootFailure),
}

impl StartFailure {
    /// Tries `image` on a machine like `config`. A program that is no Oberon system is not judged.
    pub fn find(image: &Image, folder: Option<&Folder>, config: Config) -> Option<StartFailure> {
        if !image.boot_area().ok()?.windows(LOADER.len()).any(|name| name == LOADER) {
            return None;
        }
        let setup = Setup { config, ..Setup::fastest() };
        let mut session = Session::power_up(image.clone(), &setup);
        if let Some(folder) = folder {
            session.connect_host(Bridge::new(Some(folder.sealed()), None));
        }
        let Err(SessionError::Boot(failure)) = session.finish_boot() else { return None };
        if bundled::is_ours(image) {
            return match bundled::check_start(image, &setup) {
                Err(cause) => Some(StartFailure::Ours(cause)),
                Ok(()) => Some(StartFailure::Folder(failure)),
            };
        }
        // An unknown system may be up in a way that a session does not recognize.
        let is_certain = matches!(failure, BootFailure::Load(_) | BootFailure::Trapped(_));
        (is_certain && super::is_blank(session.computer()))
            .then_some(StartFailure::Foreign(failure))
    }
}
