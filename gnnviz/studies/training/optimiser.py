"""Adam with torch's defaults, over one vector.

On small models the cost is by the tensor, even in torch's fused Adam, which made an epoch of GIN on
MUTAG more than a tenth slower.
"""

import torch
from torch import Tensor, nn
from torch.optim.adam import adam


class FlatAdam:
    """The network's learned parameters become views of the vector."""

    def __init__(self, network: nn.Module) -> None:
        self._learned = [weight for weight in network.parameters() if weight.requires_grad]
        self.vector = nn.utils.parameters_to_vector(self._learned).detach()
        nn.utils.vector_to_parameters(self.vector, self._learned)
        mean, square = (torch.zeros_like(self.vector) for _ in range(2))
        self.state = mean, square, self.vector.new_zeros(())  # the last counts the steps

    def step(self, loss: Tensor, rate: float, decay: float = 0) -> None:
        gradients = torch.autograd.grad(loss, self._learned, materialize_grads=True)
        mean, square, steps = self.state
        adam(
            [self.vector],
            [torch.cat([gradient.ravel() for gradient in gradients])],
            exp_avgs=[mean],
            exp_avg_sqs=[square],
            max_exp_avg_sqs=[],
            state_steps=[steps],
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=rate,
            weight_decay=decay,
            eps=1e-8,
            maximize=False,
        )

    def restore(self, state: tuple[Tensor, ...]) -> None:
        """Take over a `state`, which may be on any device."""
        for tensor, saved in zip(self.state, state, strict=True):
            tensor.copy_(saved)
