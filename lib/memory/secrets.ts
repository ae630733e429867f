import { logitsOf, sigmoid } from "@/lib/search/linear-model";
import { secretCandidates } from "./secret-features";
import weights from "./secrets.weights.json";

/** Keeps secrets out of memory: by their names, which are few in any language, and by a classifier, since people often use none. */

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
/** Digits enough for a code that is no year, or letters with digits. */
const CODE = /(?!(?:19|20)\d\d\b)\b\d(?:[ -]?\d){3,}|\p{sc=Latin}{3}[^\s\p{L}\d]?\d\S*|\d\p{sc=Latin}{4}\S*/gu;

/** The classifier's probability from which a word is a secret. It is low, since a lost fact costs less than a kept password. */
const SECRET = { code: 0.15, word: 0.35, ifTold: 0.02 };

export const namesSecret = (text: string): boolean => NAMED.test(text) || (PIN.test(text) && /\d{3}/.test(text));

/** Whether a statement gives a secret away. `isTold` is a chat model's word that its message has one. */
export function holdsSecret(content: string, message = "", isTold = false): boolean {
  if (namesSecret(content) || CARD_NUMBER.test(content)) return true;
  const isNamed = namesSecret(message);
  const codes = isNamed || isTold ? (content.match(CODE) ?? []) : [];
  if (codes.some((code) => message.includes(code.replace(/\W+$/, "")))) return true;
  return secretCandidates(content, message, isNamed).some(
    ({ isCode, features }) =>
      sigmoid(logitsOf(weights, features)[0] ?? 0) >= SECRET[isTold ? "ifTold" : isCode ? "code" : "word"],
  );
}
