import { sentencesOf } from "@/lib/text";

/** A guard behind the model, which is also told to leave secrets out. The names for them are few in any language. */

const NAMES = [
  ...["pass ?(?:word|phrase|code)", "(?:api|secret|private|recovery) key", "cv[vc]", "seed phrase", "security code"],
  ...["passwort", "kennwort", "geheim(?:zahl|nummer)", "wachtwoord", "lösenord", "passord", "adgangskode", "salasana"],
  ...["mot de passe", "code (?:secret|confidentiel)", "contraseña", "clave (?:es|de|del)", "senha", "palavra-passe"],
  ...[
    "parola d.ordine",
    "parol[aă] ",
    "has[łl]o",
    "heslo",
    "jelsz[oó]",
    "[şs]ifre",
    "kata sandi",
    "mật khẩu",
    "συνθηματικ",
  ],
  ...["парол", "пин.?код", "пін.?код", "كلمة (?:ال)?(?:سر|مرور)", "الرقم السري", "رمز عبور", "סיסמ", "पासवर्ड", "पिन"],
  ...["密[码碼]", "口令", "パスワード", "暗証番号", "비밀번호", "รหัสผ่าน"],
];
const NAMED = new RegExp(NAMES.join("|"), "iu");
const PIN = /(?<!\p{sc=Latin})(?:pin|puk|nip)(?:-?[ck]ode?)?(?!\p{sc=Latin})/iu;
/** These are no secrets by themselves, but a code beside one is. */
const ACCESS =
  /\b(?:(?:log|sign)(?:s|g?ing)?[ -]?in(?:to|s)?\b|unlocks?|combination|combo|key ?(?:safe|pad)|lock ?box|(?:door|gate|garage|alarm|entry|access|safe|wi-?fi) (?:code|key))/i;
const CARD_NUMBER = /\b(?:\d[ -]?){15,16}\b/;
/** A word, a sign and digits, as sites demand of a password. */
const STRONG = /\p{L}{4}(?:[#!$%*]\d{2}|\d+[#!$%*]+\p{L})/u;
/** Digits enough for a code that is no year, or letters with digits. */
const CODE = /(?!(?:19|20)\d\d\b)\b\d(?:[ -]?\d){3,}|\p{sc=Latin}{3}[^\s\p{L}\d]?\d\S*|\d\p{sc=Latin}{4}\S*/gu;

const namesSecret = (text: string): boolean => NAMED.test(text) || (PIN.test(text) && /\d{3}/.test(text));

/** Whether a statement names a secret, or has a code from a message that does, or from a sentence about getting in. */
export function holdsSecret(content: string, message = ""): boolean {
  if (namesSecret(content) || CARD_NUMBER.test(content) || STRONG.test(content)) return true;
  const telling = namesSecret(message) ? [message] : sentencesOf(message).filter((sentence) => ACCESS.test(sentence));
  return (content.match(CODE) ?? []).some((code) => telling.some((text) => text.includes(code.replace(/\W+$/, ""))));
}

export const holdsCode = (text: string): boolean => text.search(CODE) >= 0;
