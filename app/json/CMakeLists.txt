mendbench_library(json PRIVATE simdjson::simdjson)
