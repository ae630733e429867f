"""Stores conversations in mem0 as they are, searches them, and writes what it found. `mem0.ts` runs it."""

import json
import sys
import tempfile
import time

sys.path.pop(0)  # this file's own name would hide the package
from mem0 import Memory
from mem0.utils.spacy_models import get_nlp_lemma


def measure(memory: Memory, person: str, conversation: dict) -> list:
    for message in conversation["messages"]:
        said = {"role": message["role"], "content": message["text"]}
        memory.add([said], user_id=person, metadata={"external_id": message["externalId"]}, infer=False)
    results = []
    for question in conversation["questions"]:
        started = time.perf_counter()
        hits = memory.search(question, top_k=10, filters={"user_id": person}, threshold=0)["results"]
        milliseconds = (time.perf_counter() - started) * 1000
        results.append({"ids": [hit["metadata"]["external_id"] for hit in hits], "milliseconds": milliseconds})
    return results


def main(task_path: str, result_path: str) -> None:
    with open(task_path, encoding="utf-8") as file:
        task = json.load(file)
    server = {"api_key": "none", "openai_base_url": task["embedder"], "model": "shared"}
    results = []
    encoder = None
    for number, conversation in enumerate(task["conversations"]):
        # A store for each conversation, so that no search pays for the others.
        with tempfile.TemporaryDirectory() as folder:
            memory = Memory.from_config(
                {
                    "embedder": {"provider": "openai", "config": server},
                    "llm": {"provider": "openai", "config": server},
                    "vector_store": {
                        "provider": "qdrant",
                        "config": {"path": f"{folder}/vectors", "embedding_model_dims": task["dimensions"]},
                    },
                    "history_db_path": f"{folder}/history.db",
                }
            )
            # Loaded once: where its model cannot be fetched, each attempt takes most of a minute.
            memory.vector_store._bm25_encoder = encoder
            encoder = memory.vector_store._get_bm25_encoder() or False
            results.append(measure(memory, f"person-{number}", conversation))
    with open(result_path, "w", encoding="utf-8") as file:
        json.dump({"results": results, "keywords": bool(encoder), "lemmas": get_nlp_lemma() is not None}, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
