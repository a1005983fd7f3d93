//! Spells out the formulas of an .xls workbook, which are stored as tokens in reverse Polish order.

use loiter_runtime::bytecode::cell_address;

use super::biff::Record;

const OPERATORS: [&str; 12] = ["+", "-", "*", "/", "^", "&", "<", "<=", "=", ">=", ">", "<>"];

/// The number and name of a function, and how many arguments it has if its token does not say.
#[rustfmt::skip]
const FUNCTIONS: [(u16, &str, u8); 22] = [
    (1, "IF", 0), (4, "SUM", 0), (5, "AVERAGE", 0), (6, "MIN", 0), (7, "MAX", 0), (24, "ABS", 1),
    (25, "INT", 1), (27, "ROUND", 2), (30, "REPT", 2), (31, "MID", 3), (34, "TRUE", 0),
    (35, "FALSE", 0), (48, "TEXT", 2), (112, "LOWER", 1), (113, "UPPER", 1), (114, "PROPER", 1),
    (115, "LEFT", 0), (116, "RIGHT", 0), (118, "TRIM", 1), (120, "SUBSTITUTE", 0),
    (183, "PRODUCT", 0), (336, "CONCATENATE", 0),
];

/// Takes the rest of a formula's record after its result. `sheet_name` is given the index by which
/// formulas name another sheet. `None` if there is a token that is not known here.
pub(super) fn spell<'a>(
    mut record: Record,
    sheet_name: impl Fn(u16) -> Option<&'a str>,
) -> Option<String> {
    let _flags: [u8; 6] = record.bytes()?;
    let length = record.short()?;
    let (end, mut stack) = (record.remaining().checked_sub(length.into())?, Vec::<String>::new());
    let function = |number| FUNCTIONS.iter().find(|function| function.0 == number);
    let call = |name: &str, count: u8, stack: &mut Vec<String>| {
        let arguments = stack.split_off(stack.len().checked_sub(count.into())?);
        Some(format!("{name}({})", arguments.join(",")))
    };
    while record.remaining() > end {
        // From 0x20 on, each token comes in three kinds that are spelt alike.
        let token =
            record.byte().map(|byte| if byte < 0x20 { byte } else { byte & 0x1f | 0x20 })?;
        let text = match token {
            0x03..=0x0e => {
                let (right, left) = (stack.pop()?, stack.pop()?);
                format!("({left}{}{right})", OPERATORS[usize::from(token - 3)])
            }
            // A plus sign in front, and the writer's own brackets.
            0x12 | 0x15 => continue,
            0x13 => format!("(-{})", stack.pop()?),
            0x14 => format!("({}%)", stack.pop()?),
            0x17 => {
                let length = record.byte()?;
                format!("\"{}\"", record.text_of(length.into())?.replace('"', "\"\""))
            }
            // Spaces and jumps, but for a short form of `SUM` and the long table of `CHOOSE`.
            0x19 => match record.bytes()? {
                [0x10, _, _] => call("SUM", 1, &mut stack)?,
                [0x04, _, _] => return None,
                _ => continue,
            },
            0x1d => if record.byte()? == 0 { "FALSE" } else { "TRUE" }.to_owned(),
            0x1e => record.short()?.to_string(),
            0x1f => format!("{:?}", f64::from_le_bytes(record.bytes()?)),
            0x21 => function(record.short()?)
                .and_then(|&(_, name, count)| call(name, count, &mut stack))?,
            0x22 => {
                let count = record.byte()?;
                call(
                    function(record.short()?).map_or("FUNCTION", |known| known.1),
                    count,
                    &mut stack,
                )?
            }
            0x24 | 0x25 => cells(&mut record, token == 0x25)?,
            0x3a | 0x3b => {
                let sheet = sheet_name(record.short()?)?.replace('\'', "''");
                format!("'{sheet}'!{}", cells(&mut record, token == 0x3b)?)
            }
            _ => return None,
        };
        stack.push(text);
    }
    stack.pop().filter(|_| stack.is_empty())
}

fn cells(record: &mut Record, is_range: bool) -> Option<String> {
    let address =
        |row: u16, column: u16| cell_address(u32::from(row) + 1, u32::from(column & 0x3fff) + 1);
    let top = record.short()?;
    if !is_range {
        return Some(address(top, record.short()?));
    }
    let (bottom, left, right) = (record.short()?, record.short()?, record.short()?);
    Some(format!("{}:{}", address(top, left), address(bottom, right)))
}
