"""Record a real model's vectors for the sentences of chapter 14.

The course does not depend on the model. To record again, use an environment of its own:

    pip install sentence-transformers
    python scripts/record_vectors.py
"""

import json
from pathlib import Path

from sentence_transformers import SentenceTransformer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # Apache-2.0
TARGET = Path(__file__).parents[1] / "toolcourse" / "data" / "handbook_vectors.json"

SENTENCES = [
    "Staff get five days of paid annual leave.",
    "If you are ill, tell your manager.",
    "Salaries are paid on the tenth of each month.",
    "Report a lost laptop on extension 4400.",
    "Claim travel expenses on form HR-71.",
    "The form for overtime is HR-17.",
]
QUESTIONS = [
    "My computer was stolen.",
    "什么时候发工资？",
    "What is HR-71?",
    "How long is my holiday?",
]


def main() -> None:
    texts = SENTENCES + QUESTIONS
    vectors = SentenceTransformer(MODEL).encode(texts, normalize_embeddings=True).tolist()
    rounded = {t: [round(x, 4) for x in v] for t, v in zip(texts, vectors, strict=True)}
    record = {"model": MODEL, "sentences": SENTENCES, "questions": QUESTIONS, "vectors": rounded}
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    TARGET.write_text(text + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    main()
