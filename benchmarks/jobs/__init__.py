"""One timed job a file. Each `run` takes the folder of data sets and yields titled tables."""
