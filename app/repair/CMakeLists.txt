mendbench_library(repair PUBLIC mendbench_schema mendbench_readings PRECOMPILE <mutex> <stop_token>)
