mendbench_library(rules PUBLIC mendbench_repair PRIVATE Qt6::Qml)
