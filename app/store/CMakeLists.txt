mendbench_library(store
    PUBLIC mendbench_compare mendbench_providers mendbench_rules Qt6::Core
    PRIVATE Qt6::Sql Qt6Keychain::Qt6Keychain
    PRECOMPILE <QFile> <QString> <nlohmann/json.hpp>)
