"""Check that ONNX Runtime gives candle's outputs for the default model.

    onnxruntime_parity.py FOLDER

FOLDER holds the cases that the Rust parity tests leave, in Cargo's `target/tmp`.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime

MODEL = Path(__file__).parent.parent / "models" / "default"
TYPES = {"tensor(int64)": np.int64, "tensor(float)": np.float32}


def agrees(network: str, cases: Path) -> bool:
    session = onnxruntime.InferenceSession(MODEL / network)
    all_agree = True
    for case in json.loads((cases / f"{network}.parity.json").read_text()):
        inputs = zip(session.get_inputs(), case["inputs"], strict=True)
        outputs = session.run(None, {slot.name: np.array(values, TYPES[slot.type]) for slot, values in inputs})
        pairs = zip(outputs, case["outputs"], strict=True)
        worst = float(np.max([np.abs(ours.ravel() - theirs).max() for ours, theirs in pairs]))
        print(f"{network}: the largest difference is {worst:.1e}")
        all_agree &= worst < case["tolerance"]
    return all_agree


if __name__ == "__main__":
    results = [agrees(network, Path(sys.argv[1])) for network in ("extractor.onnx", "screener.onnx")]
    sys.exit(0 if all(results) else 1)
