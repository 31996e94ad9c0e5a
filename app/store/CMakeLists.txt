mendbench_library(store
    PUBLIC mendbench_compare mendbench_providers mendbench_rules Qt6::Core
    PRIVATE Qt6::Sql Qt6Keychain::Qt6Keychain
    PRECOMPILE <QFile> <QString> <nlohmann/json.hpp>)
set(package ${PROJECT_SOURCE_DIR}/app/python/mendbench)
qt_add_resources(mendbench_store python_files PREFIX / BASE ${package} FILES ${package}/_schema_of.py)
