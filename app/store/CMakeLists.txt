mendbench_library(store
    PUBLIC mendbench_compare mendbench_providers Qt6::Core
    PRIVATE Qt6::Sql Qt6Keychain::Qt6Keychain nlohmann_json::nlohmann_json
    PRECOMPILE <QFile> <QString> <nlohmann/json.hpp>)
