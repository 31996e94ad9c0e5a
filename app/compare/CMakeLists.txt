mendbench_library(compare
    PUBLIC mendbench_logs Qt6::Core
    PRECOMPILE <QFile> <QString> <thread>)
mendbench_resources(mendbench_compare export/*)
