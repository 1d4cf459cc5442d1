"""Holds the files that network_test.cpp leaves in the current folder against PyTorch.

PyTorch's GRU applies the reset gate after the product, so the paper's is written out. The LSTM,
the loss, the gradients and Adam are PyTorch's own.
"""

import numpy
import torch

STEPS, BATCH, H = 5, 3, 128
SHAPES = [(H, 3 * H), (H, 2 * H), (H, H), (3 * H,), (H, 4 * H), (H, 4 * H), (4 * H,), (H, 1), (1,)]


def load(name):
    return torch.from_numpy(numpy.fromfile(name, numpy.float32))


def forward(flat, inputs):
    parts = flat.split([int(numpy.prod(shape)) for shape in SHAPES])
    gw, gu, gc, gb, lw, lu, lb, ow, ob = (p.view(shape) for p, shape in zip(parts, SHAPES, strict=True))
    state, states = torch.zeros(BATCH, H), []
    for x in inputs:
        summed = x @ gw + gb
        update, reset = torch.sigmoid(summed[:, : 2 * H] + state @ gu).chunk(2, 1)
        state = (1 - update) * state + update * torch.tanh(summed[:, 2 * H :] + (reset * state) @ gc)
        states.append(state)
    # Our gates are input, forget, output, candidate; PyTorch swaps the last two.
    order = torch.arange(4 * H).view(4, H)[[0, 1, 3, 2]].flatten()
    weights = {
        "weight_ih_l0": lw.T[order],
        "weight_hh_l0": lu.T[order],
        "bias_ih_l0": lb[order],
        "bias_hh_l0": torch.zeros(4 * H),
    }
    hidden, _ = torch.func.functional_call(torch.nn.LSTM(H, H), weights, (torch.stack(states),))
    return (hidden @ ow + ob).flatten()


def compare(name, ours, theirs, bound):
    error = float((ours - theirs).norm() / theirs.norm())
    print(f"{name}: relative error {error:.1e}")
    assert error < bound, name


flat = load("weights").requires_grad_()
adam = torch.optim.Adam([flat], lr=1e-3)
start = flat.detach().clone()
for step in "123":
    adam.zero_grad()
    outputs = forward(flat, load("inputs").view(STEPS, BATCH, H))
    torch.nn.functional.huber_loss(outputs, load("wanted"), delta=0.98).backward()
    adam.step()
    compare("outputs " + step, load("outputs" + step), outputs.detach(), 1e-5)
    compare("gradient " + step, load("gradient" + step), flat.grad, 1e-5)
    compare("Adam's movement " + step, load("weights" + step) - start, flat.detach() - start, 1e-4)
