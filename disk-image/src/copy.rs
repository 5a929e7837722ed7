//! Making a new image from another's contents.

use crate::error::{Damage, DiskError, Place};
use crate::file_system::check::Survey;
use crate::file_system::name::validate_name;
use crate::image::Image;
use crate::layout::{DATA_SECTORS, Kind, SECTOR_BYTES, Sector};

impl Image {
    /// Makes a sound image of the given kind with this one's boot area and every file that can be
    /// read, and lists the damage that was left behind.
    pub fn copy_as(&self, kind: Kind) -> Result<(Image, Vec<Damage>), DiskError> {
        let survey = self.survey();
        let mut copy = Image::new(kind);
        if survey.damage.is_empty() {
            self.copy_sectors(&survey, &mut copy)?;
        } else {
            self.copy_files(&survey, &mut copy)?;
        }
        if let Ok(boot_area) = self.boot_area() {
            copy.write_boot_area(&boot_area)?;
        }
        Ok((copy, survey.damage))
    }

    /// Keeps every sector in its place, so that even the fullest disk fits.
    fn copy_sectors(&self, survey: &Survey, copy: &mut Image) -> Result<(), Damage> {
        let all = (0..DATA_SECTORS.end).map(Sector);
        for sector in all.filter(|&sector| survey.used.contains(sector)) {
            let read = self.store.read_sector::<[u8; SECTOR_BYTES]>(sector);
            copy.store.write_sector(sector, &read.map_err(|fault| fault.at(Place::Page(sector)))?);
        }
        Ok(())
    }

    fn copy_files(&self, survey: &Survey, copy: &mut Image) -> Result<(), DiskError> {
        let mut files = survey.files.iter().filter(|file| validate_name(&file.name).is_ok());
        files.try_for_each(|file| copy.write_dated(&file.name, &self.contents(file)?, file.date))
    }
}
