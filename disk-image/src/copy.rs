//! Making a new image from another's contents.

use std::collections::HashSet;

use crate::error::{Damage, DiskError, Fault, Place};
use crate::file_system::check::Survey;
use crate::file_system::directory::Page;
use crate::file_system::space::{SectorSet, Space};
use crate::image::Image;
use crate::layout::{DATA_SECTORS, Kind, SECTOR_BYTES, Sector};

impl Image {
    /// Makes a sound image of the given kind with this one's boot area and every file that can be
    /// read, and lists the damage that was left behind.
    pub fn copy_as(&self, kind: Kind) -> Result<(Image, Vec<Damage>), DiskError> {
        self.require_known_layout()?;
        let survey = self.survey();
        let mut copy = Image::new(kind);
        self.copy_front(&survey, &mut copy)?;
        if survey.damage.is_empty() {
            self.copy_sectors(&survey, &mut copy)?;
        } else {
            self.copy_files(&survey, &mut copy)?;
        }
        Ok((copy, survey.damage))
    }

    /// Copies what lies in front of the files, and leaves `copy` with an empty directory.
    fn copy_front(&self, survey: &Survey, copy: &mut Image) -> Result<(), DiskError> {
        if self.store.shift > 0 || !survey.boot_reserve.is_empty() {
            let end = self.store.block_of(Sector(survey.boot_reserve.end));
            for block in Sector::ROOT.block()..end {
                copy.write_block(block, &self.read_block(block)?)?;
            }
            copy.store.shift = self.store.shift;
            Page::default().write(&mut copy.store, Sector::ROOT);
        } else if let Ok(boot_area) = self.boot_area() {
            copy.write_boot_area(&boot_area)?;
        }
        Ok(())
    }

    /// Keeps every sector in its place, so that even the fullest disk fits.
    fn copy_sectors(&self, survey: &Survey, copy: &mut Image) -> Result<(), Damage> {
        let all = (0..DATA_SECTORS.end).map(Sector);
        for sector in all.filter(|&sector| survey.used.contains(sector)) {
            let mut bytes = [0; SECTOR_BYTES];
            let read = self.store.read_padded(sector, &mut bytes);
            read.map_err(|fault| fault.at(Place::Page(sector)))?;
            copy.store.write_sector(sector, &bytes);
        }
        Ok(())
    }

    fn copy_files(&self, survey: &Survey, copy: &mut Image) -> Result<(), DiskError> {
        let mut reserved = SectorSet::default();
        survey.boot_reserve.clone().for_each(|number| reserved.insert(Sector(number)));
        copy.space = Some(Space::new(reserved, false));
        let misnamed = survey.damage.iter().filter(|damage| damage.fault == Fault::BadName);
        let misnamed: HashSet<&Place> = misnamed.map(|damage| &damage.place).collect();
        let mut files =
            survey.files.iter().filter(|file| !misnamed.contains(&Place::File(file.name.clone())));
        files.try_for_each(|file| copy.write_named(&file.name, &self.contents(file)?, file.date))
    }
}
