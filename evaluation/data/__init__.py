"""Data sets: reading, writing, and those that are built in."""

from evaluation.data.builtin.catalog import DEFAULT_DATASETS as DEFAULT_DATASETS
from evaluation.data.builtin.catalog import datasets
from evaluation.data.builtin.sampled import poker_hands as poker_hands
from evaluation.data.dataset import Dataset
from evaluation.data.loading import load
from evaluation.data.options import Limits

__all__ = ["Dataset", "Limits", "datasets", "load"]
