#!/usr/bin/env python3
"""tabulate.py MODEL OUTPUT NAME: writes a TensorFlow Lite model as the C tables of network.h.

It knows only the operators of the models beside it. Numbers of fields and operators are those of
TensorFlow Lite's schema."""
from __future__ import annotations

import struct
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LANES = 16
CONVOLVE, FILTER, WIDEN_HALVES, RESHAPE, TRANSPOSED, PAD = 3, 4, 6, 22, 32, 34
PLAIN = {0: "ADD", 1: "AVERAGE", 17: "POOL", 18: "SCALE", 23: "ENLARGE"}
ACTIVATIONS = {14: "LOGISTIC", 19: "RECTIFY", 117: "SWISH"}


@dataclass
class Table:
    """A table in a FlatBuffer."""
    data: bytes
    start: int

    def read(self, form: str, place: int) -> Any:
        return struct.unpack_from("<" + form, self.data, place)[0]

    def place(self, number: int) -> int:
        index = self.start - self.read("i", self.start)
        offset = 4 + 2 * number < self.read("H", index) and self.read("H", index + 4 + 2 * number)
        return offset and self.start + offset

    def follow(self, place: int) -> int:
        return place + self.read("I", place)

    def number(self, number: int, form: str) -> int:
        return self.place(number) and self.read(form, self.place(number))

    def table(self, number: int) -> Table:
        return Table(self.data, self.follow(self.place(number)))

    def numbers(self, number: int, form: str) -> tuple[int, ...]:
        start = self.follow(self.place(number))
        return struct.unpack_from(f"<{self.read('I', start)}{form}", self.data, start + 4)

    def tables(self, number: int) -> list[Table]:
        start = self.follow(self.place(number))
        return [Table(self.data, self.follow(start + 4 + 4 * i))
                for i in range(self.read("I", start))]


@dataclass
class Step:
    operation: str
    sources: list[int]  # tensors
    channels: int
    side: int = 1
    stride: int = 1
    activation: str = "LINEAR"
    rows: list[list[float]] = field(default_factory=list)  # the biases, then the weights
    slot: int = 0


def weighted_step(code: int, operator: Table, shape: tuple[int, ...], weights: list[float],
                  biases: list[float]) -> Step:
    if code == TRANSPOSED:  # half the resolution is enough, so its four taps are averaged
        depth = shape[3]
        return Step("CONVOLVE", [], 1,
                    rows=[biases] + [[sum(weights[i::depth]) / 4] for i in range(depth)])
    count = len(weights) // len(biases)
    rows = [weights[i::count] if code == CONVOLVE else weights[i * shape[3]:(i + 1) * shape[3]]
            for i in range(count)]
    return Step("CONVOLVE" if code == CONVOLVE else "FILTER", [], len(biases), shape[1],
                operator.table(4).number(1, "i"), rows=[biases] + rows)


def read_steps(data: bytes) -> tuple[list[Step], list[int]]:
    """Returns the steps, and those whose results are wanted. A source is a step, or -1."""
    model = Table(data, struct.unpack_from("<I", data)[0])
    codes = [max(code.number(0, "b"), code.number(3, "i")) for code in model.tables(1)]
    graph, buffers = model.tables(2)[0], model.tables(4)
    tensors = graph.tables(0)
    constants: dict[int, list[float]] = {}
    maker = {graph.numbers(1, "i")[0]: -1}
    steps: list[Step] = []
    for operator in graph.tables(3):
        code = codes[operator.number(0, "I")]
        inputs, result = operator.numbers(1, "i"), operator.numbers(2, "i")[0]
        if code == WIDEN_HALVES:
            raw = bytes(buffers[tensors[inputs[0]].number(2, "I")].numbers(0, "B"))
            constants[result] = list(struct.unpack(f"<{len(raw) // 2}e", raw))
        elif code in (PAD, RESHAPE, *ACTIVATIONS):  # ADD takes missing channels for zeros
            maker[result] = maker[inputs[0]]
            if code in ACTIVATIONS:
                steps[maker[result]].activation = ACTIVATIONS[code]
        else:
            step = (Step(PLAIN[code], [], tensors[result].numbers(0, "i")[3]) if code in PLAIN else
                    weighted_step(code, operator, tensors[inputs[1]].numbers(0, "i"),
                                  constants[inputs[1]], constants[inputs[2]]))
            step.sources = [maker[tensor] for tensor in inputs if tensor in maker]
            if step.operation == "POOL":
                step.stride = 2
            if step.operation == "SCALE":  # the factors, which are one cell, go second
                step.sources = [maker[tensor] for tensor in
                                sorted(inputs, key=lambda i: -tensors[i].numbers(0, "i")[1])]
            maker[result] = len(steps)
            steps.append(step)
    return steps, [maker[tensor] for tensor in graph.numbers(2, "i")]


def assign_slots(steps: list[Step], wanted: list[int]) -> None:
    """Gives each result a slot that holds nothing still needed. The input is in slot 0."""
    for now, step in enumerate(steps):
        needed = {*wanted, *(source for later in steps[now:] for source in later.sources)}
        taken = {steps[i].slot if i >= 0 else 0 for i in needed if i < now}
        step.slot = min(set(range(len(taken) + 1)) - taken)


def main(model: str, output: str, name: str) -> None:
    steps, wanted = read_steps(Path(model).read_bytes())
    assign_slots(steps, wanted)
    weights: list[float] = []
    lines = []
    for step in steps:
        slots = [steps[i].slot if i >= 0 else 0 for i in step.sources]
        lines.append(f"{{STIRRY_{step.operation}, STIRRY_{step.activation}, {slots[0]}, "
                     f"{slots[-1]}, {step.slot}, {step.channels}, {step.side}, {step.stride}, "
                     f"{len(weights)}}},\n")
        for row in step.rows:
            weights += row + [0.0] * (-len(row) % LANES)
    figures = ",\n".join(f"{weight:.9g}" for weight in weights)
    results = ", ".join(str(steps[i].slot) for i in wanted)
    Path(output).write_text(
        '#include "solver/sight/network.h"\n'
        f'_Static_assert({max(step.slot for step in steps)} < STIRRY_NETWORK_SLOTS, "slots");\n'
        f"static const _Alignas(64) float weights[] = {{{figures}}};\n"
        f"static const StirryNetworkStep steps[] = {{{''.join(lines)}}};\n"
        f"const StirryNetwork {name} = {{steps, {len(steps)}, weights, {{{results}}}}};\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
