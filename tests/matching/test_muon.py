import pytest

torch = pytest.importorskip("torch")


@pytest.mark.parametrize("shape", [(12, 40), (40, 12)])
def test_muon_steps_as_torchs_does(shape):
    from humdex.training.muon import Muon

    torch.manual_seed(0)
    start = torch.randn(shape)
    ours, theirs = (start.clone().requires_grad_() for _ in range(2))
    optimizers = Muon([ours], 0.01, 0.1, 5), torch.optim.Muon([theirs], 0.01, 0.1, adjust_lr_fn="match_rms_adamw")
    for _ in range(4):
        ours.grad = theirs.grad = torch.randn(shape)
        for optimizer in optimizers:
            optimizer.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - start).norm()
