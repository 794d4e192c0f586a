//! The built-in titles. They are spelled as [`crate::titles`] folds them: lower case and singular, shorthand written
//! out, and without words such as "of", "and" or "current".

/// The kind of section that a title opens, wherever it stands.
#[rustfmt::skip]
pub fn of_title(key: &str) -> Option<&'static str> {
    Some(match key {
        "identifying data" | "identifying information" | "identification" | "demographic" | "基本資料" => "identifying_data",
        "chief complaint" | "cc" | "pc" | "presenting complaint" | "presenting problem" | "presenting concern"
        | "c c" | "chief concern" | "main complaint" | "reason visit" | "主訴" | "主诉" => "chief_complaint",
        "reason referral" | "reason consultation" | "reason consult" | "reason admission" | "reason evaluation"
        | "reason assessment" | "referral question" | "referral reason" | "source referral" => "reason_for_referral",
        "history present illness" | "history presenting illness" | "history presenting complaint" | "history illness"
        | "history present complaint" | "history present problem" | "history presenting problem" | "present illness"
        | "history chief complaint" | "present episode" | "interval history" | "interim history" | "hpi" | "hpc" | "hopi"
        | "hopc" | "history" | "present problem" | "history problem" | "clinical history" | "現病史" | "现病史" => "present_illness",
        "brief history" | "history brief" | "病史" | "簡要病史" => "brief_history",
        "past history" | "past medical history" | "medical history" | "past surgical history" | "surgical history"
        | "past medical surgical history" | "medical surgical history" | "physical health history" | "pmh" | "pmhx"
        | "medical problem" | "other medical history" | "psh" | "pshx" | "過去病史" | "既往史" => "past_history",
        "psychiatric history" | "past psychiatric history" | "past psychiatric" | "mental health history" | "pph"
        | "past mental health history" | "treatment history" | "psychiatric treatment history" | "pphx"
        | "past psychiatric treatment" | "精神科病史" => "psychiatric_history",
        "family history" | "family psychiatric history" | "family medical history" | "family mental health history"
        | "family medical psychiatric history" | "family psychiatric medical history" | "family psychiatric"
        | "psychiatric family history" | "family history mental illness" | "family history psychiatric illness"
        | "family psychiatric substance history" | "fh" | "fhx" | "fmh" | "家族史" | "家族病史" => "family_history",
        "social history" | "personal history" | "developmental history" | "forensic history" | "legal history"
        | "psychosocial history" | "personal social history" | "social personal history" | "family social history"
        | "social family history" | "social developmental history" | "developmental social history" | "early history"
        | "personal family history" | "family personal history" | "educational history" | "occupational history"
        | "employment history" | "work history" | "military history" | "trauma history" | "social circumstance"
        | "marital history" | "birth history" | "social situation" | "premorbid personality" | "birth development" | "shx" | "個人史" | "个人史" | "社會史"
        => "social_history",
        "substance use" | "substance use history" | "substance abuse history" | "substance history" | "drug alcohol history"
        | "history substance use" | "substance misuse history" | "alcohol drug history" | "drug alcohol use"
        | "alcohol drug use" | "alcohol history" | "alcohol substance use" | "chemical dependency history" | "物質使用史"
        => "substance_use",
        "medication" | "home medication" | "medication list" | "outpatient medication" | "admission medication"
        | "medication admission" | "psychiatric medication" | "psychotropic medication" | "regular medication"
        | "active medication" | "medication home" | "inpatient medication" | "present medication" | "drug history" | "medication history" | "dhx" | "目前用藥"
        => "medications",
        "past medication" | "past medication trial" | "medication trial" | "past psychiatric medication"
        | "past psychotropic medication" | "discontinued medication" | "medication tried" => "past_medications",
        "discharge medication" | "medication discharge" | "drug discharge" | "discharge rx" | "medication transfer"
        | "discharge prescription" | "tto" | "出院用藥" | "出院帶藥" | "出院带药" => "discharge_medications",
        "allergy" | "drug allergy" | "medication allergy" | "allergy medication" | "allergy history" | "known allergy"
        | "allergy intolerance" | "allergy adverse reaction" | "過敏史" | "过敏史" => "allergies",
        "review system" | "system review" | "ros" | "psychiatric ros" | "psychiatric review system" | "review symptom"
        | "systemic enquiry" => "review_of_systems",
        "physical examination" | "examination" | "physical finding" | "neurological examination" | "pe" | "p e" | "o e"
        | "neurologic examination" | "general examination" | "clinical examination" | "理學檢查" | "身體檢查" | "体格检查"
        => "physical_exam",
        "mental status" | "mental status examination" | "mental state" | "mental state examination" | "mse"
        | "mental status discharge" | "mental status admission" | "mental state admission" | "mental state discharge"
        | "psychiatric examination" | "behavioral observation" | "behavioural observation" | "精神狀態檢查" | "精神检查"
        | "m s e" | "mental status testing" | "mental status behavioral observation" | "精神狀態"
        => "mental_status",
        "physical mental status examination" | "physical mental status" | "physical mental examination"
        | "理學及精神狀態檢查" => "physical_and_mental_status",
        "investigation" | "laboratory" | "laboratory data" | "laboratory result" | "laboratory study" | "laboratory test"
        | "laboratory finding" | "laboratory examination" | "laboratory image" | "laboratory imaging" | "result"
        | "diagnostic study" | "diagnostic data" | "test result" | "imaging" | "radiology" | "檢驗" | "檢查" | "檢查報告" => "investigations",
        "rating scale" | "scale" | "outcome measure" | "questionnaire" | "psychometric" | "psychological testing"
        | "cognitive testing" | "test administered" => "scales",
        "risk" | "risk assessment" | "suicide risk assessment" | "safety assessment" | "risk history"
        | "risk formulation" | "risk summary" => "risk",
        "problem list" | "active problem" | "active problem list" => "problems",
        "diagnosis" | "admission diagnosis" | "admitting diagnosis" | "diagnosis admission" | "primary diagnosis"
        | "principal diagnosis" | "secondary diagnosis" | "working diagnosis" | "provisional diagnosis" | "active diagnosis"
        | "tentative diagnosis" | "psychiatric diagnosis" | "diagnostic impression" | "dsm diagnosis" | "dsm iv diagnosis"
        | "dsm 5 diagnosis" | "icd 10 diagnosis" | "preoperative diagnosis" | "postoperative diagnosis" | "診斷" | "诊断"
        | "入院診斷" => "diagnosis",
        "differential diagnosis" | "differential" | "ddx" | "鑑別診斷" => "differential_diagnosis",
        "discharge diagnosis" | "diagnosis discharge" | "final diagnosis" | "出院診斷" | "出院诊断" => "discharge_diagnosis",
        "subjective" => "subjective",
        "objective" => "objective",
        "assessment" | "impression" | "imp" | "clinical impression" | "formulation" | "opinion" | "conclusion"
        | "summary impression" | "final assessment" | "medical decision making" | "mdm" => "assessment",
        "assessment plan" | "impression plan" | "a p" | "assessment recommendation" | "impression recommendation"
        | "opinion plan" | "discussion plan" | "summary recommendation" => "assessment_and_plan",
        "plan" | "treatment plan" | "management plan" | "care plan" | "plan care" | "discharge plan" | "recommendation"
        | "rec" | "plan recommendation" | "disposition" | "instruction" | "discharge instruction" | "next step"
        | "initial plan" | "initial treatment plan" | "patient instruction" | "治療計畫" | "出院指示" => "plan",
        "hospital course" | "brief hospital course" | "course treatment" | "course hospital" | "treatment course"
        | "course hospitalization" | "ed course" | "progress ward" | "treatment progress" | "住院治療經過" | "住院經過"
        | "治療經過" => "hospital_course",
        "background" | "summary" | "clinical summary" | "discussion" | "condition discharge" | "discharge condition"
        | "prognosis" | "collateral history" | "collateral information" => "other",
        _ => return None,
    })
}

/// The kind for an everyday word, which is a title only with a colon or brackets, and where it fits the section above.
#[rustfmt::skip]
pub fn of_label(key: &str) -> Option<&'static str> {
    Some(match key {
        "id" => "identifying_data",
        "complaint" => "chief_complaint",
        "presentation" | "interval" => "present_illness",
        "medical" | "surgical" | "physical health" => "past_history",
        "psychiatric" => "psychiatric_history",
        "family" => "family_history",
        "social" | "personal" | "developmental" | "forensic" | "legal" | "psychosocial" | "social family" | "sh"
        | "developmental social" | "social developmental" | "family social" | "military service" => "social_history",
        "substance" | "substance abuse" | "substance misuse" | "habit" | "drug alcohol" | "alcohol drug" => "substance_use",
        "rx" => "medications",
        "past treatment" => "past_medications",
        "vital" | "vital sign" | "physical" => "physical_exam",
        "data" | "study" | "ix" | "blood" | "workup" => "investigations",
        "score" | "measure" | "rating" | "screen" | "testing" => "scales",
        "problem" => "problems",
        "management" | "follow up" | "followup" | "action" | "aftercare" | "suggestion" => "plan",
        "course" => "hospital_course",
        _ => return None,
    })
}

/// Whether this names a part of an examination or of a review of systems. Symptoms ("Hallucinations: none") do not.
#[rustfmt::skip]
pub fn is_examined(key: &str) -> bool {
    matches!(key,
        "appearance" | "general appearance" | "appearance behavior" | "appearance behaviour" | "behavior" | "behaviour"
        | "attitude" | "consciousness" | "speech" | "language" | "speech language" | "mood" | "affect" | "mood affect"
        | "thought" | "thought process" | "thought content" | "thought form" | "form thought" | "content thought"
        | "perception" | "cognition" | "cognitive" | "sensorium" | "orientation" | "memory" | "intelligence" | "abstraction"
        | "insight" | "judgment" | "judgement" | "insight judgment" | "insight judgement" | "judgment insight" | "jomac"
        | "impulse control" | "fund knowledge" | "motor" | "drive" | "general" | "gen" | "constitutional" | "vital"
        | "vital sign" | "heent" | "head" | "eye" | "ear" | "nose" | "throat" | "ent" | "neck" | "chest" | "lung" | "heart"
        | "respiratory" | "resp" | "pulmonary" | "cardiovascular" | "cardiac" | "cv" | "cvs" | "abdomen" | "abd" | "gi" | "gu"
        | "gastrointestinal" | "genitourinary" | "musculoskeletal" | "msk" | "extremity" | "ext" | "back" | "skin" | "cns"
        | "integumentary" | "neurological" | "neurologic" | "neuro" | "cranial nerve" | "cn" | "sensory" | "reflex"
        | "coordination" | "gait" | "psychiatric" | "psychiatric behavioral" | "endocrine" | "hematologic" | "lymphatic"
        | "hematologic lymphatic" | "allergic immunologic")
}

/// Whether a word in the singular names a relative, or the family as a whole.
#[rustfmt::skip]
pub fn is_kin(word: &str) -> bool {
    matches!(word,
        "mother" | "father" | "mum" | "mom" | "dad" | "parent" | "brother" | "sister" | "sibling" | "son" | "daughter"
        | "children" | "aunt" | "uncle" | "cousin" | "niece" | "nephew" | "grandmother" | "grandfather" | "grandparent"
        | "maternal" | "paternal" | "twin" | "relative" | "family" | "familial" | "mgm" | "mgf" | "pgm" | "pgf")
}
