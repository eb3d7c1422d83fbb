"""Fitted models in files that hold only data, and that later releases can open.

model_file   save_model and load_model
container    the archive: a versioned header, a description in JSON, and arrays
packing      a model as that description and those arrays
unpacking    the way back
tags         the classes that a file may name
"""
