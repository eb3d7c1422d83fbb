"""Sources that another library reads for us: workbooks, Parquet and OpenML."""
