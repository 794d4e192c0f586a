//! Calendar dates as notes write them.

use crate::{Date, settings};

const YEARS: std::ops::RangeInclusive<u16> = 1900..=2099;
/// Two-digit years below this are in the 2000s.
const CENTURY_PIVOT: u16 = 50;
/// Taiwan counts years from the founding of the Republic of China.
const ROC_YEAR_ZERO: u16 = 1911;
const DAYS_FROM_YEAR_0_TO_1970: i32 = 719_528;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];

/// How a site writes a date such as 03/04/2019.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DayOrder {
    /// 3 April.
    DayFirst,
    /// March 4.
    MonthFirst,
}

impl DayOrder {
    /// The order called `dmy` or `mdy`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "dmy" => Some(Self::DayFirst),
            "mdy" => Some(Self::MonthFirst),
            _ => None,
        }
    }

    /// The last `date-order` among settings packed by [`settings::pack`].
    pub fn from_settings(prepared: &[u8]) -> Option<Self> {
        Self::from_name(settings::values(prepared, "date-order").last()?.first()?)
    }
}

/// A date found in text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Written {
    /// The bytes that it takes up.
    pub length: usize,
    /// `None` if it is ambiguous or impossible.
    pub date: Option<Date>,
}

/// The date at the start of `text`. `order` decides only where day and month could be read either way.
pub fn parse(text: &str, order: Option<DayOrder>) -> Option<Written> {
    let (date, rest) = numeric(text, order)
        .or_else(|| numeric_month(text))
        .or_else(|| day_then_month_name(text))
        .or_else(|| month_name_first(text))?;
    let time_follows = rest.strip_prefix('T').is_some_and(starts_with_digit);
    let runs_on = rest.starts_with(|next: char| next.is_ascii_alphanumeric()) && !time_follows;
    (!runs_on).then_some(Written { length: text.len() - rest.len(), date })
}

/// The month, 1 to 12, that an English name or its abbreviation stands for, in any case.
pub fn month(word: &str) -> Option<u8> {
    let abbreviated = word.len() == 3 || word.eq_ignore_ascii_case("sept");
    (1..).zip(MONTHS).find_map(|(number, name)| {
        let name = if abbreviated { name.get(..word.len())? } else { name };
        name.eq_ignore_ascii_case(word).then_some(number)
    })
}

/// Days since 1 January 1970, if the date has a day and that day exists.
pub fn to_days(date: Date) -> Option<i32> {
    let (year, month, day) = (i32::from(date.year), date.month?, date.day?);
    ((1..=12).contains(&month) && (1..=days_in_month(year, month)).contains(&day)).then(|| {
        let earlier_months: i32 = (1..month).map(|month| i32::from(days_in_month(year, month))).sum();
        new_years_day(year) + earlier_months + i32::from(day) - 1
    })
}

/// The inverse of [`to_days`], held within the years 0 to 9999.
pub fn from_days(days: i32) -> Date {
    let days = days.clamp(new_years_day(0), new_years_day(10_000) - 1);
    let mut year = (days + DAYS_FROM_YEAR_0_TO_1970) / 366;
    while new_years_day(year + 1) <= days {
        year += 1;
    }
    let (mut month, mut left) = (1, days - new_years_day(year));
    while left >= i32::from(days_in_month(year, month)) {
        left -= i32::from(days_in_month(year, month));
        month += 1;
    }
    Date { year: year as u16, month: Some(month), day: Some(left as u8 + 1) }
}

fn new_years_day(year: i32) -> i32 {
    let leap_days = (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
    year * 365 + leap_days - DAYS_FROM_YEAR_0_TO_1970
}

fn days_in_month(year: i32, month: u8) -> u8 {
    match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// What one way of writing dates makes of the text, and the text left over.
type Parsed<'a> = Option<(Option<Date>, &'a str)>;

#[derive(Clone, Copy)]
struct Number {
    value: u16,
    digits: usize,
}

impl Number {
    fn as_year(self) -> Option<u16> {
        match self.digits {
            2 if self.value < CENTURY_PIVOT => Some(2000 + self.value),
            2 => Some(1900 + self.value),
            _ => self.as_full_year(),
        }
    }

    fn as_full_year(self) -> Option<u16> {
        YEARS.contains(&self.value).then_some(self.value)
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

fn number(text: &str) -> Option<(Number, &str)> {
    let digits = text.bytes().take(5).take_while(u8::is_ascii_digit).count();
    let value = text[..digits].parse().ok().filter(|_| digits <= 4)?;
    Some((Number { value, digits }, &text[digits..]))
}

fn existing_day(year: u16, month: u16, day: u16) -> Option<Date> {
    let date = Date { year, month: u8::try_from(month).ok(), day: u8::try_from(day).ok() };
    to_days(date).map(|_| date)
}

/// 2019-03-14, 108/03/14, 14.03.19, 3/14/2019.
fn numeric(text: &str, order: Option<DayOrder>) -> Parsed<'_> {
    let (first, rest) = number(text)?;
    let separator = rest.chars().next().filter(|next| matches!(next, '/' | '.' | '-'))?;
    let (second, rest) = number(&rest[1..])?;
    let (third, rest) = number(rest.strip_prefix(separator)?)?;
    if second.digits > 2 || rest.strip_prefix(separator).is_some_and(starts_with_digit) {
        return None;
    }
    let date = match (first.digits, third.digits) {
        (4, 1 | 2) => existing_day(first.as_full_year()?, second.value, third.value),
        // Blood pressures and titrations have this shape too, so it must be a real day.
        (3, 1 | 2) if first.value < 150 => Some(existing_day(first.value + ROC_YEAR_ZERO, second.value, third.value)?),
        // 98/03/14 is in 1998, or in Taiwan's year 98.
        (2, 2) if first.value > 31 => existing_day(2000, second.value, third.value).map(|_| None)?,
        (1 | 2, 2) if !(1..=31).contains(&second.value) || first.value == 0 => return None,
        (1 | 2, 2 | 4) => {
            let year = third.as_year()?;
            match (existing_day(year, second.value, first.value), existing_day(year, first.value, second.value)) {
                (Some(day_first), Some(month_first)) if day_first != month_first => {
                    order.map(|order| if order == DayOrder::DayFirst { day_first } else { month_first })
                }
                (day_first, month_first) => day_first.or(month_first),
            }
        }
        _ => return None,
    };
    Some((date, rest))
}

/// 03/2019, 2019/03.
fn numeric_month(text: &str) -> Parsed<'_> {
    let (first, rest) = number(text)?;
    let (second, rest) = number(rest.strip_prefix('/')?)?;
    let (year, month) = if first.digits == 4 { (first, second) } else { (second, first) };
    let date = Date { year: year.as_full_year()?, month: Some(month.value as u8), day: None };
    let runs_on = rest.strip_prefix('/').is_some_and(starts_with_digit);
    ((1..=12).contains(&month.value) && !runs_on).then_some((Some(date), rest))
}

/// 14-Mar-19, 14th of March, 2019.
fn day_then_month_name(text: &str) -> Parsed<'_> {
    let (day, rest) = day_number(text)?;
    let (month, after_month) = month_name(skip_gap(rest))?;
    let (year, rest) = number(skip_gap(after_month))?;
    // In "14 March 10:30" and "14 March 20 mg" the last number is no year.
    let year = if after_month.starts_with([' ', ',', '\n']) { year.as_full_year() } else { year.as_year() }?;
    Some((existing_day(year, month.into(), day), rest))
}

/// March 14, 2019; March of 2019.
fn month_name_first(text: &str) -> Parsed<'_> {
    let (month, rest) = month_name(text)?;
    let rest = skip_gap(rest);
    let day = day_number(rest);
    let (year, rest) = number(day.map_or(rest, |(_, rest)| skip_gap(rest)))?;
    let year = year.as_full_year()?;
    let whole_month = Date { year, month: Some(month), day: None };
    Some((day.map_or(Some(whole_month), |(day, _)| existing_day(year, month.into(), day)), rest))
}

fn day_number(text: &str) -> Option<(u16, &str)> {
    let (day, rest) = number(text).filter(|(day, _)| day.digits <= 2)?;
    let is_ordinal = |suffix: &str| ["st", "nd", "rd", "th"].iter().any(|known| suffix.eq_ignore_ascii_case(known));
    Some((day.value, if rest.get(..2).is_some_and(is_ordinal) { &rest[2..] } else { rest }))
}

fn month_name(text: &str) -> Option<(u8, &str)> {
    let (word, rest) = text.split_at(text.bytes().take(10).take_while(u8::is_ascii_alphabetic).count());
    Some((month(word)?, rest))
}

fn skip_gap(text: &str) -> &str {
    let gap = text.bytes().take(3).take_while(|byte| b" ,.-/".contains(byte)).count();
    text[gap..].strip_prefix("of ").unwrap_or(&text[gap..])
}
