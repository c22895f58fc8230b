"""Encoders that run on this machine."""

import os

# onnxruntime reads this once, on import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
