//! The RAM, which also tells an engine when code that it has translated is overwritten.

/// The machine's memory. It reads as 0 beyond its end, and drops what is written there.
#[derive(Clone, Default)]
pub struct Ram {
    pub(crate) bytes: Box<[u8]>,
    /// A byte for each word: not 0 while the engine keeps something that it derived from the word.
    pub(crate) code_marks: Box<[u8]>,
    /// Marked words that have changed since, by index. Their marks are cleared already.
    pub(crate) stale_code: Vec<u32>,
}

impl Ram {
    pub(crate) fn new(bytes: u32) -> Ram {
        let bytes = bytes as usize;
        Ram {
            bytes: vec![0; bytes].into(),
            code_marks: vec![0; bytes / 4].into(),
            stale_code: Vec::new(),
        }
    }

    /// The whole memory.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The word that holds `address`.
    #[inline]
    pub fn word(&self, address: u32) -> u32 {
        self.bytes
            .as_chunks()
            .0
            .get(address as usize / 4)
            .map_or(0, |word| u32::from_le_bytes(*word))
    }

    /// Replaces the word that holds `address`.
    #[inline]
    pub fn set_word(&mut self, address: u32, value: u32) {
        if let Some(word) = self.bytes.as_chunks_mut().0.get_mut(address as usize / 4) {
            *word = value.to_le_bytes();
            self.invalidate(address);
        }
    }

    /// Replaces one byte.
    #[inline]
    pub fn set_byte(&mut self, address: u32, value: u8) {
        if let Some(byte) = self.bytes.get_mut(address as usize) {
            *byte = value;
            self.invalidate(address);
        }
    }

    /// Copies `data` to `address`.
    pub fn write(&mut self, address: u32, data: &[u8]) {
        let start = (address as usize).min(self.bytes.len());
        let end = (start + data.len()).min(self.bytes.len());
        self.bytes[start..end].copy_from_slice(&data[..end - start]);
        let words = start / 4..end.div_ceil(4);
        // Most data is far from code, and a sum of marks is much quicker than a look at each.
        if self.code_marks[words.clone()].iter().fold(0, |any, mark| any | mark) != 0 {
            words.for_each(|index| self.invalidate(index as u32 * 4));
        }
    }

    /// Whether the engine keeps something that it derived from the word that holds `address`.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub(crate) fn is_code(&self, address: u32) -> bool {
        self.code_marks.get(address as usize / 4).is_some_and(|&mark| mark != 0)
    }

    /// Makes the engine look at the word that holds `address` again before it runs it.
    #[inline]
    pub(crate) fn invalidate(&mut self, address: u32) {
        if let Some(mark) = self.code_marks.get_mut(address as usize / 4)
            && *mark != 0
        {
            *mark = 0;
            self.stale_code.push(address / 4);
        }
    }
}
