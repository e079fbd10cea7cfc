import gguf
import numpy as np

from sqlagent.llm.quantize import q4_k

KIND = gguf.GGMLQuantizationType


def test_q4_k_reads_back_closer_than_q4_0():
    weights = np.random.default_rng(0).normal(0, 0.1, (16, 512)).astype(np.float32)
    weights[0], weights[1] = 0, -0.25
    ours = gguf.dequantize(q4_k(weights), KIND.Q4_K)
    plain = gguf.dequantize(gguf.quantize(weights, KIND.Q4_0), KIND.Q4_0)
    assert (ours - weights).std() < 0.9 * (plain - weights).std()
    assert np.allclose(ours[:2], weights[:2], atol=1e-3)
