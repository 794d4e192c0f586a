//! Words that tell English from other languages, all in lower case.
//!
//! A word that two languages share is in neither list: "in", "no", "die", "was", "is", and the shorthand or Latin of
//! English notes, such as "po", "om", "bd", "per", "et" and "de".

#[rustfmt::skip]
pub fn is_english(word: &str) -> bool {
    matches!(word,
        "the" | "and" | "with" | "without" | "she" | "his" | "him" | "they" | "this" | "that" | "from" | "have" | "been"
        | "were" | "not" | "but" | "who" | "which" | "when" | "about" | "after" | "since" | "would" | "there" | "it" | "you"
        | "says" | "said" | "denies" | "denied" | "reports" | "seen" | "mood" | "sleep" | "daily" | "night" | "history"
        | "feels" | "pain" | "years" | "weeks" | "days" | "today" | "low" | "poor" | "continue" | "takes" | "lives")
}

#[rustfmt::skip]
pub fn is_foreign(word: &str) -> bool {
    matches!(word,
        // Spanish and Portuguese
        "el" | "la" | "los" | "las" | "del" | "una" | "que" | "con" | "por" | "desde" | "hace" | "pero" | "muy" | "tiene"
        | "tengo" | "para" | "sus" | "ella" | "paciente" | "refiere" | "niega" | "presenta" | "meses" | "semanas" | "triste"
        | "tristeza" | "insomnio" | "ansiedad" | "suicida" | "suicidas" | "tratamiento" | "antecedentes" | "mujer" | "duerme"
        | "estado" | "apetito" | "siente" | "nada" | "sin" | "uma" | "com" | "sem" | "dos" | "das" | "muito" | "nega"
        | "refere" | "relata" | "anos" | "foi" | "tem" | "ela" | "ele" | "mais" | "apresenta" | "deprimido" | "deprimida"
        // French
        | "le" | "les" | "des" | "une" | "du" | "elle" | "il" | "avec" | "sans" | "depuis" | "dans" | "pour" | "pas" | "est"
        | "sur" | "qui" | "aux" | "mois" | "semaines" | "patiente" | "humeur" | "sommeil" | "insomnie" | "suicidaires"
        | "traitement" | "tristesse" | "aucune" | "nous" | "sont"
        // German
        | "der" | "und" | "ist" | "nicht" | "mit" | "seit" | "keine" | "kein" | "eine" | "ein" | "einer" | "einem" | "sich"
        | "auf" | "von" | "bei" | "wird" | "wurde" | "sie" | "zur" | "zum" | "zu" | "auch" | "sehr" | "nach" | "oder" | "dem"
        | "patientin" | "berichtet" | "klagt" | "wochen" | "monaten" | "jahren" | "stimmung" | "schlecht" | "verneint"
        | "therapie" | "anamnese" | "befund" | "suizidgedanken"
        // Italian
        | "di" | "che" | "della" | "delle" | "nel" | "nella" | "gli" | "sono" | "senza" | "anche" | "molto" | "paziente"
        | "riferisce" | "umore" | "mesi" | "anni" | "settimane" | "insonnia" | "depresso" | "terapia" | "nessuna"
        // Dutch
        | "het" | "een" | "niet" | "geen" | "heeft" | "zijn" | "voor" | "sinds" | "ook" | "naar" | "zij" | "hij" | "bij"
        | "wordt" | "maar" | "zich" | "weken" | "maanden" | "klachten" | "slaapt" | "slecht" | "voelt" | "gedachten"
        // Swedish, Danish and Norwegian
        | "och" | "inte" | "har" | "hon" | "hun" | "som" | "inga" | "ingen" | "og" | "ikke" | "jeg" | "til" | "av"
        | "af" | "sig" | "seg" | "siden" | "patienten" | "pasienten" | "sover" | "veckor" | "uger" | "uker" | "mycket"
        // Finnish, Polish, Czech and Romanian
        | "ja" | "ei" | "potilas" | "ollut" | "mutta" | "nie" | "jest" | "oraz" | "bez" | "dla" | "przez" | "pacjent"
        | "pacjentka" | "brak" | "neguje" | "tygodni" | "pacient" | "pacientka" | "pacientul" | "pacienta" | "pentru" | "este"
        // Turkish
        | "bir" | "ile" | "hasta" | "yok" | "bu" | "olan" | "olarak" | "uyku" | "intihar" | "mevcut" | "beri"
        // Indonesian, Malay and Tagalog
        | "yang" | "dan" | "tidak" | "dengan" | "sejak" | "pasien" | "pesakit" | "untuk" | "dari" | "pada" | "sudah" | "ada"
        | "merasa" | "mengeluh" | "tidur" | "sulit" | "sedih" | "bulan" | "minggu" | "ang" | "mga" | "siya" | "ay")
}

pub fn has_foreign_ending(word: &str) -> bool {
    const ENDINGS: [&str; 8] = ["ungen", "keit", "rung", "zione", "zioni", "amente", "miento", "lijk"];
    word.len() >= 10 && ENDINGS.iter().any(|ending| word.ends_with(ending))
}

/// The small words in a name such as "de la Cruz" or "van der Berg".
pub fn is_name_particle(word: &str) -> bool {
    matches!(
        word,
        "el" | "la" | "los" | "las" | "del" | "dos" | "das" | "le" | "du" | "des" | "der" | "von" | "di" | "della"
    )
}

/// Accented words that English uses, and units or symbols with a Greek letter.
pub fn is_borrowed(word: &str) -> bool {
    const STEMS: [&str; 14] = [
        "café",
        "fiancé",
        "naïv",
        "déjà",
        "résumé",
        "divorcé",
        "cliché",
        "façade",
        "rôle",
        "crèche",
        "indifférence",
        "à",
        "whānau",
        "blasé",
    ];
    let accents = word.chars().filter(|letter| !letter.is_ascii());
    let is_symbol =
        accents.clone().count() == 1 && accents.clone().all(|letter| matches!(letter, 'α'..='ω' | '×' | '÷'));
    is_symbol || STEMS.iter().any(|stem| word.starts_with(stem))
}
