mendbench_library(runner PUBLIC mendbench_repair Threads::Threads PRECOMPILE <mutex> <thread>)
