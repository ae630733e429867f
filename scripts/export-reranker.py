"""Exports the default reranker to ONNX, for machines that can fetch its safetensors but not its ONNX file.

    pip install "optimum-onnx[onnxruntime]"
    python scripts/export-reranker.py [models folder]

The folder defaults to FOOTNOTE_MODELS_DIR. Footnote uses the export from its next start.
"""

import os
import sys
from pathlib import Path

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"


def export(models: Path) -> Path:
    # PyTorch first: in a conda environment it needs a newer C++ library than the one that onnxruntime would load.
    from optimum.exporters.onnx import main_export
    from onnxruntime.quantization import QuantType, quantize_dynamic

    folder = models / MODEL
    main_export(MODEL, output=folder, task="text-classification")
    (folder / "onnx").mkdir(exist_ok=True)
    # reduce_range avoids an overflow on processors that lack VNNI.
    quantize_dynamic(
        folder / "model.onnx",
        folder / "onnx" / "model_quantized.onnx",
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
    )
    (folder / "model.onnx").unlink()
    return folder


if __name__ == "__main__":
    target = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("FOOTNOTE_MODELS_DIR")
    if not target:
        sys.exit("Name the models folder, or set FOOTNOTE_MODELS_DIR.")
    print(f"Exported to {export(Path(target).expanduser())}")
