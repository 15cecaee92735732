"""Model files, the tokenizer and the ONNX session."""
