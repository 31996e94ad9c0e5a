mendbench_library(cli PUBLIC mendbench_store PRIVATE CLI11::CLI11 PRECOMPILE <QFile> <QString> <thread>)
target_compile_definitions(mendbench_cli PRIVATE MENDBENCH_VERSION="${PROJECT_VERSION}")

add_executable(mendbench-cli main.cpp)
target_link_libraries(mendbench-cli PRIVATE mendbench_cli)
install(TARGETS mendbench-cli)
