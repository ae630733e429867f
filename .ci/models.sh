#!/usr/bin/env bash
# Puts llama.cpp and Ollama from conda-forge in $1/llama and $1/ollama, and SmolLM2-135M as a GGUF at $1/tiny.gguf.
# Ollama converts the publisher's safetensors, which spares CI an install of PyTorch.
set -euo pipefail
folder=$1
create() {
  CONDA_PKGS_DIRS="$folder/packages" micromamba create --yes --quiet --prefix "$folder/$1" --override-channels -c conda-forge "$2" >/dev/null
}
# In one environment, Ollama loads the other's ggml library and crashes.
create llama llama.cpp
create ollama 'ollama=*=cpu*'

mkdir "$folder/weights"
cd "$folder/weights"
for file in config.json model.safetensors special_tokens_map.json tokenizer.json tokenizer_config.json; do
  curl --fail --silent --show-error --location --retry 3 --remote-name \
    "${HF_ENDPOINT:-https://huggingface.co}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/$file"
done
echo 'FROM .' >Modelfile

port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })')
export HOME=$folder OLLAMA_HOST=127.0.0.1:$port OLLAMA_NO_CLOUD=1
"$folder/ollama/bin/ollama" serve >"$folder/log" 2>&1 &
trap "kill $!" EXIT
curl --silent --retry 60 --retry-delay 1 --retry-connrefused "$OLLAMA_HOST" >/dev/null
"$folder/ollama/bin/ollama" create tiny --quantize q8_0 2>>"$folder/log" || { cat "$folder/log"; exit 1; }
cp "$("$folder/ollama/bin/ollama" show tiny --modelfile | sed -n 's/^FROM //p')" "$folder/tiny.gguf"
