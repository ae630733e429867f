import type { Grammar } from "../grammar";
import { ARABIC } from "./ar";
import { GERMAN } from "./de";
import { SPANISH } from "./es";
import { FRENCH } from "./fr";
import { HINDI } from "./hi";
import { JAPANESE } from "./ja";
import { PORTUGUESE } from "./pt";
import { RUSSIAN } from "./ru";
import { TURKISH } from "./tr";
import { CHINESE } from "./zh";

/** Where two read the same words and the text does not say which it is in, the earlier wins. */
export const GRAMMARS: Grammar[] = [
  GERMAN,
  SPANISH,
  FRENCH,
  PORTUGUESE,
  TURKISH,
  RUSSIAN,
  ARABIC,
  HINDI,
  CHINESE,
  JAPANESE,
];
