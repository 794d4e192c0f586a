//! Translates the Chinese words that govern the English beside them, so that taking Chinese out flips no meaning.

const CLAUSE_ENDS: [char; 7] = [',', '.', ';', '!', '?', '。', '\n'];
const COORDINATORS: [char; 7] = ['及', '和', '與', '与', '或', '跟', '、'];
const LONGEST_CUE: usize = 4;
const MOST_CUES: usize = 6;

/// What the models read in place of a run.
pub struct Gloss {
    pub english: String,
    /// Every word of the run was translated.
    pub is_complete: bool,
}

/// The gloss of `run`, which stands between `before` and `after`.
pub fn gloss(before: &str, run: &str, after: &str) -> Gloss {
    let is_english = |letter: char| letter.is_ascii_alphanumeric();
    let follows_english = before.trim_end_matches([' ', ':', '(', '-', '=', '?', ')']).ends_with(is_english);
    let follows_colon = before.trim_end_matches(' ').ends_with(':');
    let precedes_english = after.trim_start_matches([' ', ':', '(', '"', '「', '】', ']']).starts_with(is_english);
    let first_clause = run.split(CLAUSE_ENDS).next().unwrap_or(run);
    let last_clause = run.rsplit(CLAUSE_ENDS).next().unwrap_or(run);
    let is_one_clause = first_clause.len() == run.len();
    // In "SI: 無 HI: 無" each answers the label before it, but in "Thought: 無 delusion" it governs the next word.
    let next_is_label = after.bytes().take(24).find(|byte| !byte.is_ascii_alphabetic() && *byte != b' ') == Some(b':');
    let is_closed = after.starts_with(')') || follows_colon && next_is_label;
    let governs_next = precedes_english && !(is_one_clause && follows_english && is_closed);

    let (mut words, mut translated) = (Vec::new(), 0);
    if follows_english && !(is_one_clause && governs_next) {
        let (cues, rest) = closing_cues(first_clause);
        if rest.is_empty() {
            words.extend(cues.into_iter().map(as_answer));
            translated += first_clause.len();
        }
    }
    if !is_one_clause && (!words.is_empty() || follows_english && precedes_english) {
        words.push(if run.contains(['。', '.']) { "." } else { "," });
    }
    if governs_next {
        let (cues, rest) = closing_cues(last_clause);
        translated += last_clause.len() - rest.len();
        words.extend(if cues.is_empty() { listed_under_denial(rest, follows_english) } else { cues });
    }
    let is_complete = run.len() - translated <= if is_one_clause { 0 } else { '。'.len_utf8() };
    Gloss { english: words.join(" "), is_complete }
}

/// The English for the cues that end a clause, and the text before them.
fn closing_cues(clause: &str) -> (Vec<&'static str>, &str) {
    let (mut cues, mut rest) = (Vec::new(), clause.trim_matches(' '));
    for _ in 0..MOST_CUES {
        let suffixes = rest.char_indices().rev().take(LONGEST_CUE);
        let Some((at, english)) = suffixes.filter_map(|(at, _)| Some((at, cue(&rest[at..])?))).last() else { break };
        // 否認有 is "denies", not "denies has".
        if cues.last() == Some(&"has")
            && matches!(english, "denies" | "no" | "not" | "never" | "possible" | "history of")
        {
            cues.pop();
        }
        cues.extend(Some(english).filter(|english| !english.is_empty()));
        rest = rest[..at].trim_end_matches([' ', ':']);
    }
    cues.reverse();
    (cues, rest)
}

/// In "否認失眠及 anxiety" the denial reaches the English through the list.
fn listed_under_denial(clause: &str, follows_english: bool) -> Vec<&'static str> {
    let scope = clause.rsplit('但').next().unwrap_or(clause);
    let is_denial = ["否認", "否认", "沒有", "没有", "並無", "并无"].iter().any(|denial| scope.contains(denial))
        || scope
            .strip_prefix(['無', '无'])
            .is_some_and(|rest| !rest.starts_with(['力', '法', '助', '望', '聊', '故', '神']));
    match clause.chars().next_back().filter(|last| COORDINATORS.contains(last)) {
        Some(_) if is_denial => vec!["no"],
        Some('或') if follows_english => vec!["or"],
        Some(_) if follows_english => vec!["and"],
        _ => Vec::new(),
    }
}

/// How a cue reads after the word that it is about.
fn as_answer(english: &'static str) -> &'static str {
    match english {
        "denies" => "denied",
        "has" => "yes",
        "not" => "no",
        "history of" => "in the past",
        "rule out" => "ruled out",
        _ => english,
    }
}

/// The English for a cue. It is empty for words that a cue reaches across.
#[rustfmt::skip]
fn cue(word: &str) -> Option<&'static str> {
    Some(match word {
        "否認" | "否认" => "denies",
        "無" | "无" | "沒有" | "没有" | "沒" | "没" | "未見" | "未见" | "未有" | "否" | "已排除" => "no",
        "未" | "不" | "不是" | "並非" | "并非" | "不會" | "不会" | "不像" | "不符合" | "不可能" => "not",
        "不再" => "no longer",
        "從未" | "从未" | "未曾" | "不曾" => "never",
        "無法" | "无法" | "不能" => "unable to",
        "有無" | "有无" | "是否" | "有沒有" | "有没有" => "whether",
        "疑似" | "疑" | "懷疑" | "怀疑" | "可能" | "不排除" | "未排除" | "無法排除" | "无法排除" | "不能排除" => "possible",
        "排除" => "rule out",
        "過去" | "过去" | "曾" | "曾經" | "曾经" | "以前" | "之前" | "既往" | "過去病史" | "既往史" => "history of",
        "停用" | "停止" => "stopped",
        "家族史" | "家族病史" => "family history",
        "母親" | "母亲" | "媽媽" | "妈妈" | "案母" | "其母" => "mother",
        "父親" | "父亲" | "爸爸" | "案父" | "其父" => "father",
        "父母" => "parents",
        "哥哥" | "弟弟" | "兄弟" | "案兄" | "案弟" => "brother",
        "姊姊" | "姐姐" | "妹妹" | "姊妹" | "姐妹" | "案姊" | "案妹" => "sister",
        "兒子" | "儿子" => "son",
        "女兒" | "女儿" => "daughter",
        "祖母" | "外祖母" | "外婆" | "奶奶" | "阿嬤" => "grandmother",
        "祖父" | "外祖父" | "外公" | "爺爺" | "爷爷" | "阿公" => "grandfather",
        "叔叔" | "伯父" | "舅舅" => "uncle",
        "阿姨" | "姑姑" => "aunt",
        "丈夫" | "案夫" => "husband",
        "妻子" | "太太" | "案妻" => "wife",
        "有" | "患有" | "罹患" | "不否認" | "不否认" => "has",
        "但" | "但是" | "不過" | "不过" => "but",
        "明顯" | "明显" | "任何" | "其他" | "出現" | "出现" | "發現" | "发现" | "使用" | "服用" | "診斷" | "诊断" | "目前" | "也" | "亦"
        | "均" | "皆" | "並" | "并" | "為" | "为" | "是" | "過" | "过" | "被" | "的" | "已" => "",
        _ => return None,
    })
}
