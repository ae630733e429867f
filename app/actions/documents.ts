"use server";

import {
  attachDocument,
  type Document,
  detachDocument,
  renameDocument,
  retryDocument,
  unlockDocument,
} from "@/lib/documents/documents";
import { deleteDocument } from "@/lib/lifecycle/erase-document";
import { asPerson, type Result } from "./result";

export async function attachDocumentAction(threadId: string, id: string): Promise<Result<Document>> {
  return asPerson((actor) => attachDocument(actor, threadId, id));
}

export async function detachDocumentAction(threadId: string, id: string): Promise<Result<void>> {
  return asPerson((actor) => detachDocument(actor, threadId, id));
}

export async function renameDocumentAction(id: string, name: string): Promise<Result<Document>> {
  return asPerson((actor) => renameDocument(actor, id, { name }));
}

export async function unlockDocumentAction(id: string, password: string): Promise<Result<Document>> {
  return asPerson((actor) => unlockDocument(actor, id, { password }));
}

export async function deleteDocumentAction(id: string): Promise<Result<void>> {
  return asPerson((actor) => deleteDocument(actor, id));
}

export async function retryDocumentAction(id: string): Promise<Result<Document>> {
  return asPerson((actor) => retryDocument(actor, id));
}
