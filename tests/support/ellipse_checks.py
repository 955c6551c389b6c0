"""How ellipses do on simulated studies, where the truth is known."""

import numpy as np

from engine.analysis.maps.chosen import chosen_map
from engine.analysis.maps.ellipses import confidence_ellipses
from engine.analysis.maps.mca import MapOptions
from engine.examples.simulation import simulate

METHODS = {
    "MCA": MapOptions(),
    "λ = 0.9": MapOptions(0.9),
    "DISTATIS": MapOptions(method="distatis"),
    "MDS": MapOptions(method="mds"),
}
POPULATION = 600


def separated_share(ellipses):
    """Of the pairs of cards: those whose ellipses a straight line can part."""
    angles = np.linspace(0, np.pi, 36, endpoint=False)
    shadows = ellipses.outlines()[ellipses.drawn] @ [np.cos(angles), np.sin(angles)]
    beyond = (shadows.min(axis=1)[:, None] > shadows.max(axis=1)).any(axis=2)
    return (beyond | beyond.T)[np.triu_indices(len(beyond), 1)].mean()


def coverage(cards, participants, options, seeds, unrecorded=0.0, samples=3, resamples=60):
    """The share of ellipses that hold the card's place in a large population's map."""
    held = []
    for seed in seeds:
        gaps = round(unrecorded * cards * POPULATION)
        population = simulate(cards, POPULATION, unrecorded=gaps, seed=seed).piles
        truth = chosen_map(population, options).coordinates
        for people in np.arange(samples * participants).reshape(samples, -1):
            sample = population.subset(columns=people)
            found = confidence_ellipses(sample, options, resamples=resamples)
            left, _, right = np.linalg.svd(truth.T @ found.centres)
            errors = (truth @ left @ right - found.centres)[found.drawn, :, None]
            held.extend((errors.mT @ np.linalg.solve(found.shapes[found.drawn], errors)) <= 1)
    return np.mean(held)
