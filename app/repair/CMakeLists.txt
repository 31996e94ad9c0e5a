mendbench_library(repair PUBLIC mendbench_schema PRECOMPILE <mutex> <stop_token>)
