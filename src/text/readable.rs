//! Tells text from binary data.

use super::clean::clean;
use super::decode::to_unicode;

/// The bytes hold something other than text.
#[derive(Debug, thiserror::Error)]
#[error("it is binary data, not text, or UTF-16 with no byte order mark")]
pub struct NotText;

/// The [`clean`] text of a file, unless the file is binary.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    readable(&to_unicode(bytes, None))
}

/// The text made [`clean`], unless it was decoded from binary data.
pub fn readable(text: &str) -> Result<String, NotText> {
    if is_binary(text) { Err(NotText) } else { Ok(clean(text)) }
}

/// Whether the text has a NUL, or more control characters than any writing does.
pub fn is_binary(text: &str) -> bool {
    let is_odd = |c: &char| *c == '\u{fffd}' || (c.is_control() && !c.is_whitespace() && *c != '\u{1b}');
    let odd = text.chars().filter(is_odd).count();
    text.contains('\0') || (odd > 3 && odd * 20 > text.chars().count())
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn files_decode_however_they_were_saved() {
        let text = "Café “menu”\r\nprices";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let files = [
            text.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe".as_slice(), &little].concat(),
            [b"\xfe\xff".as_slice(), &big].concat(),
            WINDOWS_1252.encode(text).0.into_owned(),
        ];
        for file in files {
            assert_eq!(decode(&file).unwrap(), "Café “menu”\nprices", "{file:?}");
        }
    }

    #[test]
    fn legacy_encodings_are_detected() {
        for (encoding, text) in [
            (GBK, "这座窑的最高温度是一千三百度，每次可以装十二公斤。"),
            (SHIFT_JIS, "この窯の最高温度は千三百度です。"),
            (EUC_KR, "이 가마의 최고 온도는 천삼백 도입니다."),
            (WINDOWS_1251, "Печь нагревается до 1300 градусов."),
        ] {
            assert_eq!(decode(&encoding.encode(text).0).unwrap(), text);
        }
    }

    #[test]
    fn binary_files_are_refused() {
        assert!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").is_err());
        assert!(decode(&(1..=255).collect::<Vec<u8>>()).is_err());
    }
}
