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
const CARD_NUMBER = /\b(?:\d[ -]?){15,16}\b/;
/** A word, a sign and digits, as sites demand of a password. */
const STRONG = /\p{L}{4}(?:[#!$%*]\d{2}|\d+[#!$%*]+\p{L})/u;
/** Digits enough for a code that is no year, or letters with digits. */
const CODE = /(?!(?:19|20)\d\d\b)\b\d(?:[ -]?\d){3,}|\p{sc=Latin}{3}[^\s\p{L}\d]?\d\S*|\d\p{sc=Latin}{4}\S*/gu;

const namesSecret = (text: string): boolean => NAMED.test(text) || (PIN.test(text) && /\d{3}/.test(text));

/** Whether a statement names a secret, or has a code from a message that does. */
export function holdsSecret(content: string, message = ""): boolean {
  if (namesSecret(content) || CARD_NUMBER.test(content) || STRONG.test(content)) return true;
  return namesSecret(message) && (content.match(CODE) ?? []).some((code) => message.includes(code.replace(/\W+$/, "")));
}

/** The words of a text that could be a password or a PIN. */
export function codesIn(text: string): string[] {
  return [...text.matchAll(CODE)].map(({ 0: code, index }) =>
    `${text.slice(0, index).split(" ").at(-1)}${code}`.replace(/\W+$/, ""),
  );
}
