"""Writes tests/data/neural/keras.txt: the paper's two networks in miniature, with random weights,
the logits that Keras gives for them, and a few steps of its AdamW.

    pip install tensorflow-cpu
    python tests/reference/keras_tensors.py > tests/data/neural/keras.txt

Each line is a name and a tensor's values. tests/unit/neural_network_test.c has the same sizes.
"""

import keras
import numpy as np
from keras import layers

WORDS, WIDTH, UNITS, WINDOW, FEATURES, NARROW, HIDDEN = 9, 6, 5, 5, 4, 3, 7
TEXTS = [[3, 1, 4], [2], [8, 7, 6, 5, 4, 3, 2, 1, 1], [5, 5], [1, 6, 1, 8, 2, 3]]

random = np.random.default_rng(1)


def draw(*shape: int) -> np.ndarray:
    return random.uniform(-1, 1, shape).round(3).astype("float32")


def put(name: str, *tensors: np.ndarray) -> None:
    print(name, *(value for tensor in tensors for value in np.ravel(tensor).astype("float32")))


def build(arch: str, table: np.ndarray) -> tuple[keras.Model, layers.Layer, list[layers.Layer]]:
    words, features = keras.Input((None,), dtype="int32"), keras.Input((FEATURES,))
    vectors = layers.Embedding(WORDS, WIDTH, mask_zero=arch == "bilstm", weights=[table])(words)
    if arch == "bilstm":
        branch = layers.Bidirectional(layers.LSTM(UNITS, dropout=0.2, recurrent_dropout=0.2))
        text = branch(vectors)
        narrow = [layers.Dense(NARROW, activation="softmax")]
    else:
        branch = layers.Conv1D(UNITS, WINDOW, padding="same", activation="relu")
        text = layers.GlobalMaxPool1D()(branch(vectors))
        narrow = [layers.Dense(NARROW), layers.Dense(NARROW)]
    for layer in narrow:
        text = layer(text)
    of_features = layers.Dense(NARROW)
    joined = layers.Concatenate()([of_features(features), text])
    last = [layers.Dense(HIDDEN, activation="relu") for _ in range(2)] + [layers.Dense(1)]
    for layer in last:
        joined = layer(joined)
    return keras.Model([words, features], joined), branch, [of_features, *narrow, *last]


def put_network(arch: str, table: np.ndarray, features: np.ndarray) -> None:
    model, branch, head = build(arch, table)
    for layer in [branch, *head]:
        layer.set_weights([draw(*weights.shape) for weights in layer.get_weights()])
    for layer in head[-3:-1]:  # dead ReLUs must not hide the branch
        layer.set_weights([layer.kernel / 2, layer.bias + 1])
    weights = branch.get_weights()
    if arch == "bilstm":
        padded = keras.utils.pad_sequences(TEXTS, padding="post")
        logits = [model([padded, features])]
    else:
        # Conv1D takes no mask, so each text goes in alone, without padding.
        logits = [model([np.array([text]), features[[i]]]) for i, text in enumerate(TEXTS)]
        weights[0] = weights[0].transpose(0, 2, 1)
    assert len(set(np.ravel(logits))) == len(TEXTS)
    put(f"{arch}.branch", *weights)
    put(f"{arch}.head", *(weights for layer in head for weights in layer.get_weights()))
    put(f"{arch}.logits", *logits)


def put_adam() -> None:
    weights, gradients = keras.Variable(draw(5)), draw(4, 5) * np.float32([1, 1, 1e-3, 1e-6, 0])
    optimiser = keras.optimizers.AdamW(learning_rate=0.01, weight_decay=0.5)
    put("adam.before", weights.numpy())
    put("adam.gradients", gradients)
    for gradient in gradients:
        optimiser.apply([keras.ops.convert_to_tensor(gradient)], [weights])
    put("adam.after", weights.numpy())


def main() -> None:
    table, features = draw(WORDS, WIDTH), draw(len(TEXTS), FEATURES)
    put("table", table)
    put("features", features)
    put("lengths", np.array([len(text) for text in TEXTS]))
    put("words", np.concatenate(TEXTS))
    put_network("cnn", table, features)
    put_network("bilstm", table, features)
    put_adam()


if __name__ == "__main__":
    main()
