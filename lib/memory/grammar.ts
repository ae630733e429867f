import type { Kind } from "./kinds";
import { PETS, ROLES } from "./words";

/** What can follow the subject of a plain English statement. Verbs come as "is", "has" and "not", however they were written. */

export interface Rule {
  predicate: string;
  kind: Kind;
  pattern: RegExp;
  /** It is too loose to make a memory by itself, and only takes apart one that is being kept anyway. */
  loose: boolean;
}

const TRADES =
  "engineer|developer|programmer|designer|teacher|professor|lecturer|student|nurse|doctor|surgeon|dentist|vet|veterinarian|midwife|paramedic|lawyer|solicitor|barrister|attorney|accountant|architect|writer|author|editor|translator|manager|director|researcher|analyst|consultant|chef|baker|pilot|driver|plumber|carpenter|mechanic|farmer|firefighter|officer|librarian|photographer|freelancer|surveyor|worker|assistant|illustrator|animator|operator|welder|roofer|builder|gardener|hairdresser|barber|butcher|tailor|waiter|waitress|barista|cleaner|carer|coach|trainer|tutor|counsell?or|recruiter|auditor|bookkeeper|banker|broker|inspector|interpreter|producer|planner|ranger|sailor|soldier|pastor|physio|\\p{L}+ician|\\p{L}*(?:olog|mac|nal|ent|rap|ien|nom|chem|hys|atr|metr|art|flor|tion)ist";
const JOB = `(?!(?:bad|terrible|good|great|slow|quick|careful|nervous|real|total|new|perfect\\p{L}*|back-?seat) )(?:[\\p{L}-]+ ){0,2}?(?:${TRADES})`;
const CONDITIONS =
  "(?:type [12] |mild |severe |chronic |bad )?(?:diabetes|asthma|adhd|dyslexia|epilepsy|arthritis|eczema|migraines|tinnitus|ibs|hay ?fever|insomnia|dementia|psoriasis|endometriosis|osteoporosis|glaucoma|sleep apno?ea|hypertension|(?:high|low) (?:blood pressure|cholesterol)|\\p{L}+['’]s(?: disease)?|\\p{L}+ (?:disease|syndrome|disorder))";
const TRAITS =
  "(?:left|right)-handed|colou?r-? ?blind|(?:lactose|gluten)[- ]intolerant|co?eliac|diabetic|asthmatic|dyslexic|autistic|retired|pregnant|teetotal|self-employed|widowed|divorced|hard of hearing|deaf(?: in .+)?";
const LANGUAGES =
  "(?:fluent |some |basic |a little )?(?:\\p{L}+(?:ish|ian|ese|man|ean)|french|dutch|greek|arabic|hindi|urdu|hebrew|mandarin|czech|welsh|thai|farsi|swahili|tamil|bengali|tagalog)\\b";
const INSTRUMENTS =
  "piano|guitar|bass|violin|viola|cello|drums|flute|clarinet|saxophone|trumpet|trombone|ukulele|harp|oboe|banjo";
const SPORTS =
  "tennis|football|soccer|chess|golf|rugby|cricket|basketball|volleyball|badminton|squash|hockey|netball|padel|bridge";
const OFTEN =
  "(?:every|each) (?:other )?(?:day|morning|evening|night|week|weekend|month|year|\\p{L}+day)|on (?:\\p{L}+days|weekends)|(?:once|twice|\\w+ times) a (?:day|week|month)|daily|most (?:days|mornings|evenings|weekends)";
const ANIMALS = `${PETS}|greyhound|beagle|labrador|spaniel|terrier|collie|poodle|retriever|guinea pig|budgie|chicken`;
const NO_PLACE =
  "(?!(?:constant |the )?(?:fear|hope|dread|denial|terror|past|moment|edge|terminal|chaos)\\b|my |an? (?:state|world|constant|bubble)|\\d+ ?[ap]m)";
const NO_EMPLOYER =
  "(?!night|home|hours|\\d|an? (?:\\S+ )?(?:pace|speed|time|desk|living|while|bit)|my |the (?:moment|weekend)|free|peanuts|fun|it\\b)";

/** Things of which a person has one. */
export const ATTRIBUTES =
  "name|birthday|anniversary|age|address|email|number|code|size|time ?zone|blood type|home ?town|employer|job title|native language|first language|pronouns";

const RULES: [predicate: string, kind: Kind, pattern: string, loose?: "loose"][] = [
  [
    "lives in",
    "semantic",
    `(?:lives? (?:in|at|on|near)|(?:has )?(?:moved|relocated)(?: from .+?)? to(?! the (?!(?:north|south|east|west|coast|country|city|suburbs|us|uk|netherlands)))|is (?:based|living) in|has (?:lived|been living) in|resides? in) ${NO_PLACE}(?<object>.+)`,
  ],
  ["lives in", "semantic", "is an? (?:resident of (?<object>.+)|(?<object2>.+) resident)", "loose"],
  [
    "works at",
    "semantic",
    `(?:works?(?: as an? .+?)?|is (?:working|employed|an? ${JOB})|has (?:worked|been working)|(?:has |has got |got |started )(?:working|an? (?:new )?job)) (?:at|for|by) ${NO_EMPLOYER}(?<object>.+)`,
  ],
  [
    "works at",
    "semantic",
    "(?:has )?(?:left|quit|changed jobs)\\b.*? (?:and joined|to join|and started at|for a job at) (?!an? |the |my )(?<object>.+)",
  ],
  [
    "works at",
    "semantic",
    "(?:has |was |got )?(?<not>(?:quit|left|lost) \\p{L}+ job at|resigned from|stopped working (?:at|for)|(?:laid off|fired) (?:from|by)) (?<object>.+)",
  ],
  [
    "works at",
    "semantic",
    "(?:has )?(?:(?:switched|changed) jobs to (?<object>.+)|(?:joined|started at) (?!an? |the |my )(?<object2>.+) as an? .+)",
  ],
  ["works at", "semantic", "(?:has )?(?:joined|started at|switched to) (?!an? |the |my )(?<object>.+)", "loose"],
  ["left", "semantic", "(?:has )?(?:left|quit) (?!an? |the |my )(?<object>.+)", "loose"],
  ["works as", "semantic", "(?:works?|earns? \\p{L}+ living) as an? (?<object>.+)"],
  ["works as", "semantic", `is an? (?<object>${JOB})(?: (?:in|from|by) .+)?`],
  [
    "comes from",
    "semantic",
    "(?:is (?:originally )?from|comes? from|grew up in|was raised in) (?!an? |the (?:future|past))(?<object>.+)",
  ],
  ["born", "semantic", "(?:was|were) born (?<object>(?:in|on) .+)"],
  ["age", "semantic", "is (?<object>\\d{1,3}) years old|(?:is|turned) (?<object2>[1-9]\\d)"],
  [
    "allergic to",
    "semantic",
    "is (?:severely |very |mildly )?all?ergic to (?!.* (?:that|who|which) |meetings|mornings|mondays|work|people|\\p{L}+ing\\b)(?<object>.+)",
  ],
  [
    "allergic to",
    "semantic",
    "(?:has|suffers? from) an? (?:severe |mild |bad )?(?:allergy to (?<object>.+)|(?<object2>\\p{L}+(?: \\p{L}+)?) allergy)",
  ],
  [
    "diet",
    "semantic",
    "(?:is|went|became|has gone|has been|eats?|follows?) (?:an? )?(?:strict )?(?<object>vegan|vegetarian|pescatarian)(?: diet)?",
  ],
  ["eats", "preference", `(?:(?<not>not )(?:eats?|drinks?) (?!enough|much|that|it\\b|well|before|after)(?<object>.+))`],
  ["keeps", "semantic", "keeps? (?<object>kosher|halal|bees|chickens|goats)"],
  ["speaks", "semantic", `(?:speaks?|is fluent in) (?<object>${LANGUAGES}.*)`],
  [
    "studies",
    "semantic",
    `(?:studies|study|is studying|is doing an? (?:phd|degree|master's) in) (?!for|hard|at|all|every|best|better)(?<object>.+)`,
  ],
  ["is learning", "semantic", `(?:is|has been) learning (?<object>${LANGUAGES}|(?:the )?(?:${INSTRUMENTS}))`],
  ["teaches", "semantic", "teach(?:es)? (?!my|him|her|it|you)(?<object>.+)"],
  ["plays", "semantic", `(?:plays?|has played) (?:the )?(?<object>(?:${INSTRUMENTS}|${SPORTS})\\b.*)`],
  ["drives", "semantic", "drives? an? (?!hard|lot|long|bit)(?<object>.+)"],
  ["rents", "semantic", "rents? an? (?<object>(?:\\S+ ){0,2}(?:flat|apartment|house|room|studio)\\b.*)"],
  ["coaches", "semantic", "coach(?:es)? (?<object>(?:\\S+ ){1,4}(?:team|squad|side))"],
  [
    "uses",
    "semantic",
    "(?:uses?|wears?) (?<object>an? (?:wheelchair|hearing aid|screen reader)|glasses|contact lenses|hearing aids)",
  ],
  [
    "is",
    "semantic",
    "(?:is|became) an? (?<object>\\p{L}+ citizen|(?:single |stay-at-home )?(?:mum|mom|dad|mother|father|parent) (?:of|to) \\S+|widow(?:er)?)",
  ],
  ["sings", "semantic", "sings? (?<object>(?:\\S+ )?in an? .*(?:choir|band))"],
  ["owns", "semantic", "owns? (?:an?|two|three) (?<object>.+)"],
  [
    "runs",
    "semantic",
    "runs? an? (?<object>(?:\\S+ ){0,3}(?:shop|store|business|bakery|caf[eé]|restaurant|company|studio|farm|charity|agency))",
  ],
  ["has", "semantic", `(?:has(?: had)?|gets?|suffers? from|was diagnosed with) (?<object>${CONDITIONS})`],
  [
    "has",
    "semantic",
    `(?:has|adopted) (?<object>(?:an?|one|two|three|four|five|\\d) (?:\\S+ ){0,2}?(?:(?:${ROLES}|${ANIMALS}|kid|twin|sibling)s?|child|children)(?:,? (?:named|called) .+)?)`,
  ],
  ["is", "semantic", `is (?<object>${TRAITS})`],
  ["married to", "semantic", "(?:is |got )?married (?:to )?(?!in |on |my (?:job|work)|the )(?<object>.+)"],
  ["reports to", "semantic", "(?:reports? to|works? under) (?<object>.+)", "loose"],
  ["fears", "semantic", "is (?:afraid|scared|frightened|terrified) of (?!\\p{L}+ing .)(?<object>.+)"],
  ["collects", "semantic", "collects? (?!the |data|logs|metrics)(?<object>.+)"],
  ["volunteers at", "semantic", "volunteers? (?:at|for|with) (?<object>.+)"],
  [
    "dislikes",
    "preference",
    "(?:hates?|dislikes?|detests?|can't stand|not (?:likes?|enjoys?|loves?|cares? for)|is not (?:an? (?:big |huge )?fan of|keen on|fond of)) (?<object>.+)",
  ],
  [
    "likes",
    "preference",
    "(?:loves?|likes?|enjoys?|adores?|prefers?|is (?:an? (?:big |huge )?fan of|keen on|fond of)) (?<object>.+)",
  ],
  ["takes", "preference", "takes? (?<object>(?:my|his|her) (?:coffee|tea) .+)"],
  [
    "regularly",
    "general",
    `(?<object>(?:go(?:es)?|swims?|runs?|cycles?|walks?|meditates?|takes?|plays?|trains?|works?|visits?|practi[sc]es?|commutes?|attends?) (?:.+ )?(?:${OFTEN})\\b.*)`,
  ],
  [
    "",
    "episodic",
    "(?:has )?(?<predicate>got (?:married|engaged|divorced|promoted)|graduated|retired|gave up|quit|emigrated|bought(?= (?:\\S+ ){1,3}(?:house|flat|apartment|car)\\b))(?<object>(?: .+)?)",
  ],
  ["has", "semantic", "has an? (?<object>.+)", "loose"],
];

export const GRAMMAR: Rule[] = RULES.map(([predicate, kind, pattern, loose]) => ({
  predicate,
  kind,
  pattern: new RegExp(`^(?:${pattern})$`, "iu"),
  loose: Boolean(loose),
}));
