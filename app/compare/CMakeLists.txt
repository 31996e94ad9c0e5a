mendbench_library(compare
    PUBLIC mendbench_logs mendbench_rules Qt6::Core
    PRIVATE mendbench_providers
    PRECOMPILE <QFile> <QString> <thread>)
mendbench_resources(mendbench_compare export/*)
