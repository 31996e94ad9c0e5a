mendbench_library(providers
    PUBLIC mendbench_repair mendbench_system Qt6::Core
    PRIVATE CURL::libcurl nlohmann_json::nlohmann_json
    PRECOMPILE <QString> <QUrl> <nlohmann/json.hpp>)
set_target_properties(mendbench_providers PROPERTIES AUTOMOC ON)
