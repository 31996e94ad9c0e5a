mendbench_library(system PUBLIC Qt6::Core)
