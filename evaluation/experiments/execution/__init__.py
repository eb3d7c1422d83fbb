"""Where the folds are computed: in this process, in workers, or on a cluster."""
