"""Converts one model from its publisher's safetensors. `footnote export-models` installs the packages, and runs this.

    export-models.py onnx <pipeline task> <publisher's model> <folder> <weights' file in it>
    export-models.py whisper <publisher's model> <folder>
    export-models.py gguf <llama.cpp's source> <llama.cpp's library> <publisher's model> <file>
"""

import ctypes
import subprocess
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download, model_info

LLAMA_FTYPE_MOSTLY_Q4_K_M = 15


def download(model: str, folder: Path) -> Path:
    for file in model_info(model).siblings:
        if "/" not in file.rfilename and file.rfilename.endswith((".safetensors", ".json", ".jinja", ".txt")):
            hf_hub_download(model, file.rfilename, local_dir=folder)
    return folder


def export_onnx(task: str, model: str, target: str, file: str) -> None:
    # PyTorch first: in a conda environment it needs a newer C++ library than the one that onnxruntime would load.
    import torch

    # DeBERTa's code has this decorator, which newer releases of PyTorch lack. An export traces the code, and needs none.
    torch.jit.script = lambda function: function
    from optimum.exporters.onnx import main_export
    from onnxruntime.quantization import QuantType, quantize_dynamic

    folder = Path(target)
    main_export(str(download(model, Path("weights"))), output=folder, task=task, library_name="transformers")
    (folder / "onnx").mkdir(exist_ok=True)
    if file == "onnx/model.onnx":
        (folder / "model.onnx").rename(folder / file)
        return
    # Signed weights need reduce_range, or they overflow on processors that lack VNNI.
    signed = "quint8" not in file
    quantize_dynamic(
        folder / "model.onnx",
        folder / file,
        weight_type=QuantType.QInt8 if signed else QuantType.QUInt8,
        per_channel=True,
        reduce_range=signed,
    )
    (folder / "model.onnx").unlink()


def export_whisper(model: str, target: str) -> None:
    """As on the hub: the encoder, which loses too much in 8 bits, stays in 32, and the decoder is quantised."""
    import torch  # noqa: F401 (first, for the reason above)
    from optimum.exporters.onnx import main_export
    from onnxruntime.quantization import QuantType, quantize_dynamic

    folder = Path(target)
    weights = str(download(model, Path("weights")))
    task = "automatic-speech-recognition-with-past"
    main_export(weights, output=folder, task=task, library_name="transformers", do_validation=False)
    (folder / "onnx").mkdir(exist_ok=True)
    (folder / "encoder_model.onnx").rename(folder / "onnx/encoder_model.onnx")
    quantize_dynamic(
        folder / "decoder_model_merged.onnx",
        folder / "onnx/decoder_model_merged_quantized.onnx",
        weight_type=QuantType.QInt8,
        # The merged decoder is one If, with the layers in its branches.
        extra_options={"EnableSubgraph": True},
    )
    for file in folder.glob("*.onnx"):
        file.unlink()


class QuantizeParams(ctypes.Structure):
    """The start of llama.h's llama_model_quantize_params. The rest keeps its defaults."""

    _fields_ = [("nthread", ctypes.c_int32), ("ftype", ctypes.c_int32), ("rest", ctypes.c_uint64 * 32)]


def export_gguf(source: str, library: str, model: str, target: str) -> None:
    weights = download(model, Path("weights"))
    converter = Path(source) / "convert_hf_to_gguf.py"
    name = model.split("/")[-1]
    options = ["--outtype", "f16", "--outfile", "f16.gguf", "--model-name", name]
    subprocess.run([sys.executable, converter, weights, *options], check=True)
    # The library that will run the model also quantises it, so no compiler is needed.
    llama = ctypes.CDLL(library)
    llama.llama_model_quantize_default_params.restype = QuantizeParams
    params = llama.llama_model_quantize_default_params()
    params.ftype = LLAMA_FTYPE_MOSTLY_Q4_K_M
    if llama.llama_model_quantize(b"f16.gguf", target.encode(), ctypes.byref(params)):
        sys.exit("llama.cpp could not quantise the model.")


if __name__ == "__main__":
    {"onnx": export_onnx, "whisper": export_whisper, "gguf": export_gguf}[sys.argv[1]](*sys.argv[2:])
