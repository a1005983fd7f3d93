//! The records that an .xls workbook is made of, as [MS-XLS] lays them out. `None` always means that
//! the bytes ran out.

const CONTINUE: u16 = 0x003c;

pub(super) type RichText = (Vec<u16>, Vec<(u16, u16)>);

/// What is still unread of one record.
pub(super) struct Record<'a> {
    pub kind: u16,
    data: &'a [u8],
    /// A record that is too long goes on in those that follow.
    after: &'a [u8],
}

/// Takes the next record off the stream.
pub(super) fn next_record<'a>(stream: &mut &'a [u8]) -> Option<Record<'a>> {
    let (&[a, b, c, d], rest) = stream.split_first_chunk()?;
    let (data, after) = rest.split_at_checked(u16::from_le_bytes([c, d]).into())?;
    *stream = after;
    Some(Record { kind: u16::from_le_bytes([a, b]), data, after })
}

impl Record<'_> {
    /// Bytes left, without those of the records that continue it.
    pub fn remaining(&self) -> usize {
        self.data.len()
    }

    pub fn is_over(&mut self) -> bool {
        while self.data.is_empty() {
            match next_record(&mut &*self.after).filter(|next| next.kind == CONTINUE) {
                Some(next) => (self.data, self.after) = (next.data, next.after),
                None => return true,
            }
        }
        false
    }

    pub fn byte(&mut self) -> Option<u8> {
        if self.is_over() { None } else { self.data.split_off_first().copied() }
    }

    pub fn bytes<const N: usize>(&mut self) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        for byte in &mut bytes {
            *byte = self.byte()?;
        }
        Some(bytes)
    }

    pub fn short(&mut self) -> Option<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    pub fn long(&mut self) -> Option<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// A number squeezed into 30 bits, and two that say how.
    pub fn packed_number(&mut self) -> Option<f64> {
        let bits = self.long()?;
        let (is_hundredths, is_whole) = (bits & 1 != 0, bits & 2 != 0);
        let number = if is_whole {
            f64::from(bits.cast_signed() >> 2)
        } else {
            f64::from_bits(u64::from(bits & !3) << 32)
        };
        Some(if is_hundredths { number / 100.0 } else { number })
    }

    pub fn text(&mut self) -> Option<String> {
        let length = self.short()?;
        self.text_of(length)
    }

    /// A text whose length has been read already.
    pub fn text_of(&mut self, length: u16) -> Option<String> {
        Some(String::from_utf16_lossy(&self.rich_text_of(length)?.0))
    }

    /// Where each of so many runs of a text begins, and its font.
    pub fn runs(&mut self, count: u16) -> Option<Vec<(u16, u16)>> {
        (0..count).map(|_| Some((self.short()?, self.short()?))).collect()
    }

    /// Its units of UTF-16 and its runs. Its phonetic guide is passed over.
    pub fn rich_text_of(&mut self, length: u16) -> Option<RichText> {
        const WIDE: u8 = 1;
        const PHONETIC: u8 = 4;
        const RICH: u8 = 8;
        if length == 0 && self.is_over() {
            return Some(RichText::default());
        }
        let mut flags = self.byte()?;
        let runs = if flags & RICH != 0 { self.short()? } else { 0 };
        let phonetic = if flags & PHONETIC != 0 { self.long()? } else { 0 };
        let mut units = Vec::new();
        for _ in 0..length {
            // Each continuing record says afresh how wide its letters are.
            if self.data.is_empty() {
                flags = self.byte()?;
            }
            units.push(if flags & WIDE != 0 { self.short()? } else { self.byte()?.into() });
        }
        let runs = self.runs(runs)?;
        for _ in 0..phonetic {
            self.byte()?;
        }
        Some((units, runs))
    }
}
