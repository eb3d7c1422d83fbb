"""Data sets: reading, writing, and those that are built in."""

from evaluation.data.builtin.catalog import DEFAULT_DATASETS as DEFAULT_DATASETS
from evaluation.data.builtin.catalog import datasets
from evaluation.data.builtin.sampled import poker_hands as poker_hands
from evaluation.data.dataset import Dataset
from evaluation.data.folders import folder_files as folder_files
from evaluation.data.folders import load_folder
from evaluation.data.loading import load, read_table
from evaluation.data.loading import read_chunks as read_chunks
from evaluation.data.options import Limits

__all__ = ["Dataset", "Limits", "datasets", "load", "load_folder", "read_table"]
