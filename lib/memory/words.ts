import { tokenise } from "@/lib/search/tokenise";

/** Maps the term of each word in a group to that of the group's first word. */
function groups(list: string): Map<string, string> {
  return new Map(
    list.split(",").flatMap((group) => {
      const [first = "", ...others] = tokenise(group);
      return others.map((term): [string, string] => [term, first]);
    }),
  );
}

/** A question has "go" where the message that answers it has "went", and no stemmer joins those. */
const FORMS = groups(`go goes went gone, buy bought, make made, take took taken, get got, give gave given, meet met,
  run ran, see saw seen, win won, lose lost, write wrote written, find found, feel felt, say said, begin began begun,
  build built, eat ate eaten, drive drove driven, fly flew flown, come came, bring brought, teach taught, think thought,
  sell sold, spend spent, send sent, pay paid, keep kept, hold held, hear heard, grow grew grown, choose chose chosen,
  break broke broken, catch caught, draw drew drawn, sing sang, swim swam, speak spoke, sleep slept, become became,
  know knew, leave left, wear wore, person people, child children kid, mother mum mom, father dad,
  grandmother grandma granny, grandfather grandpa`);

/** Words that ask for, or state, the same thing about a person. */
const SENSES = groups(`work job employer employee employed company occupation profession career,
  live home based reside resident move relocate city town, like love enjoy adore fan fond keen prefer preference care taste,
  dislike hate detest, spouse husband wife married partner wedding, boss manager supervisor, name called, film movie, mode theme,
  allergy allergic, day daily, vegetarian veggie, cycle cyclist, run runner, swim swimmer, afraid scared frightened terrified fear, favourite favorite fave, colour color, bike bicycle,
  car drive, birthday born, hike hiker, 1 one, 2 two, 3 three, 4 four, 5 five, 6 six, 7 seven, 8 eight, 9 nine, 10 ten,
  11 eleven, 12 twelve, 13 thirteen, 14 fourteen, 15 fifteen, 16 sixteen, 17 seventeen, 18 eighteen, 19 nineteen, 20 twenty,
  30 thirty, 40 forty, 50 fifty, 60 sixty, 70 seventy, 80 eighty, 90 ninety`);

/** The terms by which messages are searched. */
export function termsOf(text: string, language?: string): string[] {
  return tokenise(text, language).map((term) => FORMS.get(term) ?? term);
}

/** Terms have no signs, and "C++" is not "C#". */
export const withSigns = (text: string): string =>
  text.replace(
    /(?<=\p{L})(?:\++|#)(?![\p{L}\p{N}])/gu,
    (signs) => ` ${signs === "#" ? "sharp" : "plus".repeat(signs.length)}`,
  );

/** The coarser terms by which memories are searched and compared. */
export function sensesOf(text: string, language?: string): string[] {
  return termsOf(
    withSigns(text)
      .replace(/\bquite\b/gi, "")
      .replace(/\bfor a living\b/gi, "job")
      .replace(/\b(?:like|love)s? (?:the )?(?:best|most)\b/gi, "favourite"),
    language,
  ).map((term) => SENSES.get(term) ?? term);
}

/** A model writes "Portuguese" for "portugese", and a word of any other language in another of its forms. */
export const isAmong = (sense: string, said: string[]): boolean =>
  said.some((each) => each === sense || (/^\p{L}{4}/u.test(sense) && each.startsWith(sense.slice(0, 4))));

/** The same for texts that differ only in case, spacing or punctuation. */
export const fingerprintOf = (text: string): string =>
  (
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}\p{S}#]+/gu) ?? [text]
  ).join(" ");

export const PETS = "dog|puppy|cat|kitten|rabbit|parrot|horse|hamster|tortoise";
/** Those of whom a person has one at a time. */
export const ONLY_ONE =
  "wife|husband|partner|spouse|girlfriend|boyfriend|fianc[eé]e?|mother|mum|mom|father|dad|boss|manager";
/** Those of whom "my …" may mean a different one each time. */
export const ONE_OF_MANY = "friend|colleague|coworker|cousin|aunt|uncle|niece|nephew|neighbou?r|flatmate|roommate";
/** The people and pets in someone's life. */
export const ROLES = `(?:mother|father|sister|brother|son|daughter)-in-law|${ONLY_ONE}|${ONE_OF_MANY}|sister|brother|son|daughter|grand(?:mother|father|ma|pa|son|daughter)|step(?:son|daughter|mother|father)|ex-(?:wife|husband)|landlord|doctor|dentist|${PETS}`;

const ROLE = new RegExp(`\\b(?:${ROLES}|married|parents?)s?\\b`, "giu");

export function rolesIn(text: string): string[] {
  return sensesOf(text.match(ROLE)?.join(" ") ?? "");
}

/** Each as one term, so that a mother-in-law is no mother. */
export const namedRoles = (text: string): string[] => (text.match(ROLE) ?? []).map((role) => sensesOf(role).join(" "));
