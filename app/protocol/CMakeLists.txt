mendbench_library(protocol PUBLIC mendbench_repair PRECOMPILE <mutex> <nlohmann/json.hpp>)
