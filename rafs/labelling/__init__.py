"""Draws a sample of results to label, and corrects the rate of flawed traces with those labels."""

from rafs.labelling.labels import LabelsInput
from rafs.labelling.population import SAMPLE_SIZE, Population
from rafs.labelling.rate import CorrectedRate, corrected_rate
from rafs.labelling.sample import draw_sample

__all__ = ["SAMPLE_SIZE", "CorrectedRate", "LabelsInput", "Population", "corrected_rate", "draw_sample"]
