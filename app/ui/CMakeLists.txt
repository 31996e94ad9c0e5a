mendbench_library(ui
    PUBLIC mendbench_store Qt6::Widgets
    PRIVATE Qt6::Svg
    PRECOMPILE <QtWidgets> <thread>)
set_target_properties(mendbench_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(mendbench_ui PUBLIC MENDBENCH_VERSION="${PROJECT_VERSION}")
mendbench_resources(mendbench_ui icons.json mendbench.svg style.qss examples/* samples/*)

add_executable(mendbench main.cpp)
target_link_libraries(mendbench PRIVATE mendbench_ui)
install(TARGETS mendbench)
