//! Reads an object file, which may be damaged in any way. Nothing is allocated for a count before
//! the bytes that it promises have been found.

use super::{
    CHECKSUM_MARK, ChainHeads, Command, END_MARK, END_OF_POINTERS, Extension, Family, Import, Key,
    MAX_NAME_LENGTH, ObjectFile, Part, WORD_BYTES,
};

/// Why bytes are not an object file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant and field means")]
pub enum ObjectError {
    #[error("the file ends within its {0}")]
    Truncated(Part),
    #[error("a name in its {0} is longer than {MAX_NAME_LENGTH} characters")]
    LongName(Part),
    #[error("its {part} take {bytes} bytes, which is not a whole number of words")]
    Unaligned { part: Part, bytes: u32 },
    #[error("byte {offset} is {found:02X} where the end mark {END_MARK:02X} belongs")]
    NoEndMark { offset: usize, found: u8 },
    #[error("its checksum is wrong")]
    Checksum,
}

impl ObjectFile {
    /// Reads the bytes of a file. No field names its family, but only one layout leads to the end mark.
    pub fn parse(bytes: &[u8]) -> Result<ObjectFile, ObjectError> {
        let read = |family| Reader { rest: bytes, length: bytes.len() }.file(family);
        let object = match (read(Family::Stock), read(Family::Extended)) {
            (_, Ok(extended)) if !extended.has_checksum && extended.trailer.is_empty() => extended,
            (Err(stock), Err(extended)) if !stock.is_behind_code() && extended.is_behind_code() => {
                return Err(extended);
            }
            (stock, _) => stock?,
        };
        if object.has_checksum && object.to_bytes() != bytes {
            return Err(ObjectError::Checksum);
        }
        Ok(object)
    }
}

impl ObjectError {
    /// Whether the counts of data and code have fitted the file, which speaks for the family.
    fn is_behind_code(&self) -> bool {
        match self {
            Self::Truncated(part) | Self::LongName(part) | Self::Unaligned { part, .. } => {
                *part > Part::Code
            }
            Self::NoEndMark { .. } | Self::Checksum => true,
        }
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Reader<'a> {
    fn file(mut self, family: Family) -> Result<ObjectFile, ObjectError> {
        let mut object = ObjectFile {
            name: self.name(Part::Name)?,
            key: Key(self.word(Part::Key)?),
            version: self.take(Part::Version, 1)?[0],
            size: self.word(Part::Size)?,
            imports: self.named_list(Part::Imports, |name, key| Import { name, key: Key(key) })?,
            extension: (family == Family::Extended).then(Extension::default),
            ..ObjectFile::default()
        };
        if family == Family::Stock {
            object.descriptors = words(self.counted_bytes(Part::Descriptors)?);
        }
        object.variable_bytes = self.aligned_size(Part::Variables)?;
        object.strings = self.counted_bytes(Part::Strings)?.to_vec();
        if family == Family::Extended {
            object.descriptors = words(self.counted_bytes(Part::Descriptors)?);
        }
        object.code = self.counted_words(Part::Code)?;
        object.commands =
            self.named_list(Part::Commands, |name, offset| Command { name, offset })?;
        object.entries = self.counted_words(Part::Entries)?;
        object.pointers = self.pointers()?;
        if let Some(extension) = &mut object.extension {
            extension.procedure_variables = self.pointers()?;
        }
        object.chains = ChainHeads {
            calls: self.word(Part::Chains)?,
            data: self.word(Part::Chains)?,
            types: self.word(Part::Chains)?,
        };
        if let Some(extension) = &mut object.extension {
            extension.method_chain = self.word(Part::Chains)?;
        }
        object.body = self.word(Part::Body)?;
        if let Some(extension) = &mut object.extension {
            // No finalizer's word starts with the end mark, which is odd.
            extension.predates_finalizers = self.rest == [END_MARK];
            if !extension.predates_finalizers {
                extension.finalizer =
                    Some(self.word(Part::Body)?).filter(|&at| at != END_OF_POINTERS);
            }
        }
        object.has_checksum = self.end_mark_and_checksum()?;
        object.trailer = self.rest.to_vec();
        Ok(object)
    }

    fn take(&mut self, part: Part, count: u64) -> Result<&'a [u8], ObjectError> {
        let taken = usize::try_from(count).ok().and_then(|count| self.rest.split_off(..count));
        taken.ok_or(ObjectError::Truncated(part))
    }

    fn word(&mut self, part: Part) -> Result<u32, ObjectError> {
        let (word, rest) = self.rest.split_first_chunk().ok_or(ObjectError::Truncated(part))?;
        self.rest = rest;
        Ok(u32::from_le_bytes(*word))
    }

    fn name(&mut self, part: Part) -> Result<String, ObjectError> {
        let letters = self.rest.iter().take(MAX_NAME_LENGTH + 1).take_while(|&&byte| byte != 0);
        let length = letters.clone().count();
        if length > MAX_NAME_LENGTH {
            return Err(ObjectError::LongName(part));
        }
        self.take(part, length as u64 + 1)?;
        Ok(letters.map(|&byte| char::from(byte)).collect())
    }

    fn aligned_size(&mut self, part: Part) -> Result<u32, ObjectError> {
        let bytes = self.word(part)?;
        if !bytes.is_multiple_of(WORD_BYTES) {
            return Err(ObjectError::Unaligned { part, bytes });
        }
        Ok(bytes)
    }

    fn counted_bytes(&mut self, part: Part) -> Result<&'a [u8], ObjectError> {
        let count = self.aligned_size(part)?;
        self.take(part, count.into())
    }

    fn counted_words(&mut self, part: Part) -> Result<Vec<u32>, ObjectError> {
        let count = self.word(part)?;
        Ok(words(self.take(part, u64::from(count) * u64::from(WORD_BYTES))?))
    }

    /// Pairs of a name and a word, up to an empty name.
    fn named_list<T>(
        &mut self,
        part: Part,
        item: impl Fn(String, u32) -> T,
    ) -> Result<Vec<T>, ObjectError> {
        let mut items = Vec::new();
        loop {
            match self.name(part)? {
                name if name.is_empty() => return Ok(items),
                name => items.push(item(name, self.word(part)?)),
            }
        }
    }

    fn pointers(&mut self) -> Result<Vec<u32>, ObjectError> {
        let mut offsets = Vec::new();
        loop {
            match self.word(Part::Pointers)? {
                END_OF_POINTERS => return Ok(offsets),
                offset => offsets.push(offset),
            }
        }
    }

    /// Tells whether there is a checksum.
    fn end_mark_and_checksum(&mut self) -> Result<bool, ObjectError> {
        let offset = self.length - self.rest.len();
        match self.take(Part::EndMark, 1)?[0] {
            END_MARK if self.rest.starts_with(&[CHECKSUM_MARK]) => {
                self.take(Part::Checksum, 5).map(|_| true)
            }
            END_MARK => Ok(false),
            found => Err(ObjectError::NoEndMark { offset, found }),
        }
    }
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
