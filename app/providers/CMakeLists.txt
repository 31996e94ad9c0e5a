mendbench_library(providers
    PUBLIC mendbench_protocol mendbench_runner mendbench_system Qt6::Core
    PRIVATE $<COMPILE_ONLY:CURL::libcurl>
    PRECOMPILE <QString> <QUrl> <nlohmann/json.hpp>)
set_target_properties(mendbench_providers PROPERTIES AUTOMOC ON)
