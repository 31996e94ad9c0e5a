mendbench_library(compare
    PUBLIC mendbench_logs Qt6::Core
    PRIVATE mendbench_providers
    PRECOMPILE <QFile> <QString> <thread>)
mendbench_resources(mendbench_compare export/*)
