import { type AsnType, Constructed, fromBER, ObjectIdentifier, OctetString } from "asn1js";
import type { Attachment, Email } from "postal-mime";
import { LIMITS } from "@/lib/limits";

/** Mail that is signed or encrypted, with S/MIME or PGP. No signature is checked, and nothing is decrypted. */

const SIGNED_DATA = "1.2.840.113549.1.7.2";
const PGP_MESSAGE = /^-----BEGIN PGP MESSAGE-----$[\s\S]*?(^-----END PGP MESSAGE-----|$(?![\s\S]))/gm;
const PGP_SIGNING =
  /^-----BEGIN PGP SIGNED MESSAGE-----\n(Hash: .*\n)*|^-----BEGIN PGP SIGNATURE-----$[\s\S]{0,5000}?^-----END PGP SIGNATURE-----/gm;

export const isSignature = ({ mimeType }: Attachment): boolean =>
  /^application\/(x-)?(pkcs7|pgp)-signature$/.test(mimeType);

/** The whole content of an S/MIME message, which is either encrypted or wrapped in its signature. */
export const envelopeOf = ({ attachments }: Email): Attachment | undefined =>
  attachments.find(
    ({ mimeType, filename }) =>
      /^application\/(x-)?pkcs7-mime$/.test(mimeType) && (filename ?? "smime.p7m") === "smime.p7m",
  );

const within = (node: AsnType | undefined): AsnType[] => (node instanceof Constructed ? node.valueBlock.value : []);

/** What a signature wraps (RFC 5652, 5.1). Undefined if the envelope is an encrypted one. */
export function signedContent(envelope: Buffer): Buffer | undefined {
  const limits = { parseEmbedded: false, maxContentLength: LIMITS.fileBytes, maxNodes: 200_000 };
  const [type, body] = within(fromBER(new Uint8Array(envelope), limits).result);
  if (!(type instanceof ObjectIdentifier) || type.getValue() !== SIGNED_DATA) return undefined;
  const [, , encapsulated] = within(within(body)[0]);
  const [content] = within(within(encapsulated)[1]);
  return content instanceof OctetString ? Buffer.from(content.getValue()) : undefined;
}

export const isPgpEncrypted = ({ attachments, text = "" }: Email): boolean =>
  attachments.some(({ mimeType }) => mimeType === "application/pgp-encrypted") ||
  (text.trim() !== "" && !text.replace(PGP_MESSAGE, "").trim());

/** A body without the lines of letters and digits that PGP adds. */
export const withoutArmour = (text: string): string =>
  text.replace(PGP_SIGNING, "").replace(PGP_MESSAGE, "[An encrypted passage, which was not read.]");
