mendbench_library(rules PUBLIC mendbench_schema PRIVATE Qt6::Qml)
