mendbench_library(logs
    PUBLIC mendbench_runner mendbench_system Qt6::Core
    PRIVATE ZLIB::ZLIB ${CSV_LIBRARY}
    PRECOMPILE <QFile> <QString> <thread>)
mendbench_resources(mendbench_logs log-formats.json)
