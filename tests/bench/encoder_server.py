"""usage: encoder_server.py CHECKPOINT MODEL PORT THREADS

A checkpoint's encoder in ONNX Runtime, in int8, behind uvicorn with no framework. MODEL is made
from the checkpoint if it is missing, and then nothing is served. Each thread scores one post at a
time, so nothing is padded. The score has no trained head behind it: only its cost matters."""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import uvicorn
from tokenizers import Tokenizer


def serve(tokenizer: Tokenizer, model: Path, port: int, threads: int) -> None:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    pool = ThreadPoolExecutor(threads)

    def score(text: str) -> float:
        ids = np.array([tokenizer.encode(text).ids], np.int32)
        return float(session.run(None, {"ids": ids, "mask": np.ones_like(ids)})[0][0, 0, 0])

    async def application(
        _: dict, receive: Callable[[], Awaitable[dict]], send: Callable[[dict], Awaitable[None]]
    ) -> None:
        body, more = b"", True
        while more:
            piece = await receive()
            body, more = body + piece.get("body", b""), piece.get("more_body", False)
        text = json.loads(body)["comment"]["text"]
        value = await asyncio.get_running_loop().run_in_executor(pool, score, text)
        reply = json.dumps({"attributeScores": {"TOXICITY": {"summaryScore": {"value": value}}}})
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": reply.encode()})

    uvicorn.run(application, host="127.0.0.1", port=port, lifespan="off", log_level="error")


def main() -> None:
    checkpoint, model = map(Path, sys.argv[1:3])
    tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    tokenizer.enable_truncation(512)
    if model.exists():
        serve(tokenizer, model, *map(int, sys.argv[3:5]))
    else:
        from encoder_peers import Weights, write_onnx_int8

        write_onnx_int8(Weights(checkpoint, np.arange(tokenizer.get_vocab_size())), model)


if __name__ == "__main__":
    main()
