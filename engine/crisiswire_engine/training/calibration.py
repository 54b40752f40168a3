"""Makes a network's scores mean what they say, by changing its last layer."""

from dataclasses import replace

import numpy as np

from crisiswire_engine.kernel import Floats
from crisiswire_engine.reader.weights import CATEGORIES, SITUATIONAL, Weights

BINS = 10
RARE_CATEGORY_BOOST = 0.3


def calibrated(weights: Weights, logits: Floats, labels: Floats) -> Weights:
    """Platt scaling of the situational score, fitted to the logits of posts that their network had not seen.

    A weak pull towards no change keeps a few posts from deciding much.
    """
    from scipy.optimize import minimize

    def loss(line: Floats) -> float:
        scaled = line[0] * logits.astype(np.float64) + line[1]
        return float((np.logaddexp(0, scaled) - labels * scaled).sum() + (line[0] - 1) ** 2 + line[1] ** 2)

    slope, shift = minimize(loss, [1.0, 0.0], bounds=[(0.1, None), (None, None)]).x
    output, bias = weights.output.copy(), weights.output_bias.copy()
    output[SITUATIONAL] *= slope
    bias[SITUATIONAL] = slope * bias[SITUATIONAL] + shift
    return replace(weights, output=output, output_bias=bias)


def balanced(weights: Weights, targets: Floats) -> Weights:
    """Logit adjustment (Menon et al., 2021), in part, so that the rare categories are not swallowed by the common."""
    counts = np.nansum(targets[:, CATEGORIES], axis=0)
    bias = weights.output_bias.copy()
    bias[CATEGORIES] -= RARE_CATEGORY_BOOST * np.log(counts / (counts.sum() + 1) + 0.02)
    return replace(weights, output_bias=bias)


def calibration_error(scores: Floats, labels: Floats) -> float:
    """Expected calibration error: the mean gap between score and outcome, over bins of equal width."""
    bins = np.minimum((scores * BINS).astype(np.int64), BINS - 1)
    return float(np.abs(np.bincount(bins, scores - labels)).sum() / len(scores))
