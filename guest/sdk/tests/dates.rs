use psynote_guest::dates::{self, DayOrder, Written};
use psynote_guest::{Date, Setting, settings};

fn day(year: u16, month: u8, day: u8) -> Date {
    Date { year, month: Some(month), day: Some(day) }
}

#[track_caller]
fn assert_reads(written: &str, order: Option<DayOrder>, date: Option<Date>) {
    let parsed = dates::parse(&format!("{written}. Seen at home."), order);
    assert_eq!(parsed, Some(Written { length: written.len(), date }), "{written}");
}

#[test]
fn reads_every_way_of_writing_a_day() {
    let numeric = ["2019-03-14", "2019/3/14", "14/03/2019", "3/14/19", "14.03.19", "108/03/14"];
    let named = ["14-Mar-2019", "14MAR19", "14th March 2019", "14th of March, 2019", "March 14, 2019", "Mar. 14 2019"];
    for written in numeric.into_iter().chain(named) {
        assert_reads(written, None, Some(day(2019, 3, 14)));
    }
    assert_reads("25/12/87", None, Some(day(1987, 12, 25)));
    assert_eq!(dates::parse("2019-03-14T10:30", None).unwrap().length, 10);
}

#[test]
fn reads_a_month_without_a_day() {
    for written in ["March 2019", "March of 2019", "03/2019", "2019/03"] {
        assert_reads(written, None, Some(Date { year: 2019, month: Some(3), day: None }));
    }
}

#[test]
fn never_guesses_the_order_of_day_and_month() {
    assert_reads("03/04/2019", None, None);
    assert_reads("03/04/2019", Some(DayOrder::DayFirst), Some(day(2019, 4, 3)));
    assert_reads("03/04/2019", Some(DayOrder::MonthFirst), Some(day(2019, 3, 4)));
    assert_reads("04/04/2019", None, Some(day(2019, 4, 4)));
    assert_reads("98/03/14", None, None);
}

#[test]
fn an_impossible_day_has_no_date() {
    for written in ["31/02/2019", "2019-13-01", "29 February 1900", "April 31, 2019"] {
        assert_reads(written, None, None);
    }
}

#[test]
fn other_numbers_are_not_dates() {
    for text in ["", "120/80", "120/80/70", "25/50/75", "1-0-10", "3/52", "10.1.19.4", "5/10/20mg", "May 20 mg", "三月"]
    {
        assert_eq!(dates::parse(text, None), None, "{text}");
    }
}

#[test]
fn names_months() {
    assert_eq!(["JAN", "Sept", "may", "marc", "ma"].map(dates::month), [Some(1), Some(9), Some(5), None, None]);
}

#[test]
fn counts_days_both_ways() {
    assert_eq!(dates::to_days(day(1970, 1, 1)), Some(0));
    assert_eq!(dates::to_days(day(2000, 3, 1)), Some(11_017));
    assert_eq!(dates::to_days(Date { year: 2019, month: Some(3), day: None }), None);
    for days in -30_000..50_000 {
        assert_eq!(dates::to_days(dates::from_days(days)), Some(days));
    }
    assert_eq!([i32::MIN, i32::MAX].map(dates::from_days), [day(0, 1, 1), day(9999, 12, 31)]);
}

#[test]
fn takes_the_order_from_settings() {
    let setting = Setting { key: "date-order".into(), values: vec!["mdy".into()] };
    let prepared = settings::pack(&[setting], |_, _| Ok(())).unwrap();
    assert_eq!(DayOrder::from_settings(&prepared), Some(DayOrder::MonthFirst));
    assert_eq!(DayOrder::from_settings(&[]), None);
}
