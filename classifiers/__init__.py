"""The learners. Importing this package registers them, in the order that they are listed."""

# ruff: noqa: I001
from classifiers.adapters import Filtered
from classifiers.base import Classifier, Learner
from classifiers.checks.runner import check_classifier
from classifiers.registry import learners, make
from classifiers.weighted.base import WeightedNB
from classifiers.weighted.learners.nb import NB, NBw
from classifiers.weighted.learners.wanbia import CAWNB, VWNB, WANBIA, WANBIAC
from classifiers.weighted.learners.wbc_svm import WBCSVM
from classifiers.weighted.learners.information import CFW, GRW, KLFW
from classifiers.weighted.learners.trees import MH, SBC
from classifiers.weighted.learners.ranks import CFS, SB
from classifiers.weighted.learners.fnb import FNB
from classifiers.weighted.learners.auc_wrappers import HCAUC, MCMCAUC
from classifiers.weighted.learners.evolution import DE
from classifiers.dependent.aode import A1DE, A2DE, WAODE
from classifiers.dependent.tan import TAN
from classifiers.dependent.kdb import KDB
from classifiers.auto.autobayes import AutoBayes
from classifiers.baselines.logistic import LR, LRReg
from classifiers.baselines.forest import RF
from classifiers.baselines.zero_r import ZeroR
from classifiers.saving.model_file import load_model, save_model

__all__ = [
    "A1DE",
    "A2DE",
    "CAWNB",
    "CFS",
    "CFW",
    "DE",
    "FNB",
    "GRW",
    "HCAUC",
    "KDB",
    "KLFW",
    "LR",
    "MCMCAUC",
    "MH",
    "NB",
    "RF",
    "SB",
    "SBC",
    "TAN",
    "VWNB",
    "WANBIA",
    "WANBIAC",
    "WAODE",
    "WBCSVM",
    "AutoBayes",
    "Classifier",
    "Filtered",
    "LRReg",
    "Learner",
    "NBw",
    "WeightedNB",
    "ZeroR",
    "check_classifier",
    "learners",
    "load_model",
    "make",
    "save_model",
]
